// fill unsigned char in: hash(i)
// fill unsigned char out: 0
#include <stdio.h>
#define CHECK(call) { const cudaError_t e = call; if (e != cudaSuccess) { printf("%s:%d %s\n", __FILE__, __LINE__, cudaGetErrorString(e)); exit(1); } }
__device__ __constant__ int Gx[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
__device__ inline unsigned char clamp(int v, int lo = 0, int hi = 255) { return v < lo ? lo : (v > hi ? hi : v); }
__device__ inline int luma(uchar4 p) { return (77 * p.x + 150 * p.y + 29 * p.z) >> 8; }
__global__ void sobel(const uchar4* const in, uchar4* const out, int rows, int cols) {
  const int2 p = make_int2(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
  if (p.x >= cols || p.y >= rows) return;
  int gx = 0, gy = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++) {
      int v = luma(in[min(max(p.y + dy, 0), rows - 1) * cols + min(max(p.x + dx, 0), static_cast<int>(cols - 1))]);
      gx += v * Gx[dy + 1][dx + 1];
      gy += v * Gx[dx + 1][dy + 1];
    }
  unsigned char m = clamp(sqrtf(gx * gx + gy * gy));
  out[p.y * cols + p.x] = make_uchar4(m, clamp(abs(gx)), clamp(abs(gy), 10), 255);
}
int main() {
  const size_t rows = 20, cols = 30;
  uchar4 *d_in, *d_out;
  CHECK(cudaMalloc(&d_in, sizeof(uchar4) * rows * cols));
  CHECK(cudaMalloc(&d_out, sizeof(uchar4) * rows * cols));
  const dim3 blockSize(16, 8, 1), gridSize((cols - 1) / blockSize.x + 1, (rows - 1) / blockSize.y + 1, 1);
  sobel<<<gridSize, blockSize>>>(d_in, d_out, rows, cols);
  CHECK(cudaGetLastError());
}
