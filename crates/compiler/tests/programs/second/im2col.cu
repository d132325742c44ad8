// fill float data_im: rand(i)
// fill float data_col: 0
#include <algorithm>
#define CUDA_KERNEL_LOOP(i, n) \
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; \
       i < (n); \
       i += blockDim.x * gridDim.x)
const int CUDA_NUM_THREADS = 128;
inline int GET_BLOCKS(const int N) { return (N + CUDA_NUM_THREADS - 1) / CUDA_NUM_THREADS; }
template <typename Dtype>
__global__ void unfold(const int n, const Dtype* data_im, const int height, const int width, const int ksize, const int pad,
    const int stride, const int height_col, const int width_col, Dtype* data_col) {
  CUDA_KERNEL_LOOP(index, n) {
    const int h_index = index / width_col, h_col = h_index % height_col, w_col = index % width_col, c_im = h_index / height_col;
    const int h_offset = h_col * stride - pad, w_offset = w_col * stride - pad;
    Dtype* out = data_col;
    out += (c_im * ksize * ksize * height_col + h_col) * width_col + w_col;
    const Dtype* in = data_im + (c_im * height + h_offset) * width + w_offset;
    for (int i = 0; i < ksize; ++i)
      for (int j = 0; j < ksize; ++j) {
        int h = h_offset + i, w = w_offset + j;
        *out = (h >= 0 && w >= 0 && h < height && w < width) ? in[i * width + j] : Dtype(0);
        out += height_col * width_col;
      }
  }
}
template <typename Dtype>
void unfold_gpu(const Dtype* data_im, const int channels, const int height, const int width, const int ksize, const int pad, const int stride, Dtype* data_col) {
  int height_col = (height + 2 * pad - ksize) / stride + 1, width_col = (width + 2 * pad - ksize) / stride + 1;
  int count = channels * height_col * width_col;
  unfold<Dtype><<<GET_BLOCKS(count), CUDA_NUM_THREADS>>>(count, data_im, height, width, ksize, pad, stride, height_col, width_col, data_col);
}
template void unfold_gpu<double>(const double*, const int, const int, const int, const int, const int, const int, double*);
int main() { float *data_im, *data_col; cudaMalloc(&data_im, 3 * 14 * 14 * 4); cudaMalloc(&data_col, 27 * 49 * 4); unfold_gpu(data_im, 3, 14, 14, 3, 1, 2, data_col); }
