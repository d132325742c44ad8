// fill unsigned char src: hash(i)
// fill float dst: 0
#include <cstdint>
#include <string>
#include <stdexcept>
#include <memory>
struct AffineMatrix { float value[6]; };
struct Norm { float mean[3]; float std[3]; enum class Order : int { RGB = 0, BGR = 1 } order; };
template <typename T> __device__ __forceinline__ void swap(T& a, T& b) { T c(a); a = b; b = c; }
__global__ void warp(uint8_t* src, int src_width, int src_height, float* dst, int dst_width, int edge, uint8_t fill, AffineMatrix d2s, Norm norm) {
  int position = blockDim.x * blockIdx.x + threadIdx.x;
  if (position >= edge) return;
  int dx = position % dst_width, dy = position / dst_width;
  float x = d2s.value[0] * dx + d2s.value[1] * dy + d2s.value[2], y = d2s.value[3] * dx + d2s.value[4] * dy + d2s.value[5];
  int x_low = floorf(x), y_low = __float2int_rd(y);
  uint8_t border[] = {fill, fill, fill};
  float c[3] = {};
  for (int corner = 0; corner < 4; ++corner) {
    int px = x_low + (corner & 1), py = y_low + (corner >> 1);
    const uint8_t* v = (unsigned)px < src_width && (unsigned)py < src_height ? src + (py * src_width + px) * 3 : border;
    float w = (1 - fabs(x - px)) * (1 - fabs(y - py));
    for (int k = 0; k < 3; ++k) c[k] += w * v[k];
  }
  if (norm.order == Norm::Order::BGR) swap(c[0], c[2]);
  for (int k = 0; k < 3; ++k) dst[k * edge + position] = (c[k] / 255.0f - norm.mean[k]) / norm.std[k];
}
int main() try {
  uint8_t* src; float* dst; const int w = 20, h = 14;
  if (cudaMalloc(&src, 16 * 12 * 3) != cudaSuccess) throw std::runtime_error(std::string("no memory"));
  cudaMalloc(&dst, w * h * 3 * sizeof(float));
  AffineMatrix m = {0.9f, 0.1f, -1.3f, -0.1f, 0.9f, 0.2f};
  Norm norm{{0.485f, 0.456f, 0.406f}, {0.229f, 0.224f, 0.225f}, Norm::Order::BGR};
  int jobs = w * h, threads = 256, blocks = ceil(jobs / (float)threads);
  warp<<<blocks, threads>>>(src, 16, 12, dst, w, jobs, 114, m, norm);
} catch (const std::exception&) { return 1; }
