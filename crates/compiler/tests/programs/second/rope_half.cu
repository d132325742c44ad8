// fill __half q: rand(i) - 0.5f
// fill long long positions: hash(i) % 500
#include <cuda_fp16.h>
#include <cstdint>
namespace vllm {
template <typename scalar_t, bool IS_NEOX>
inline __device__ void rotate(scalar_t* __restrict__ arr, float angle, int rot_offset, int embed_dim) {
  int x_index, y_index;
  if constexpr (IS_NEOX) { x_index = rot_offset; y_index = embed_dim + rot_offset; }
  else { x_index = 2 * rot_offset; y_index = 2 * rot_offset + 1; }
  const scalar_t cos = static_cast<scalar_t>(cosf(angle)), sin = static_cast<scalar_t>(sinf(angle));
  const scalar_t x = arr[x_index], y = arr[y_index];
  arr[x_index] = x * cos - y * sin;
  arr[y_index] = y * cos + x * sin;
}
template <typename scalar_t, bool IS_NEOX>
__global__ void rotary(const int64_t* __restrict__ positions, scalar_t* __restrict__ q, const int64_t stride, const int heads, const int head_size) {
  int64_t pos = __ldg(positions + blockIdx.x);
  const int embed_dim = head_size / 2;
  for (int i = threadIdx.x; i < heads * embed_dim; i += blockDim.x)
    rotate<scalar_t, IS_NEOX>(q + blockIdx.x * stride + i / embed_dim * head_size, pos * powf(10000.f, -2.f * (i % embed_dim) / head_size), i % embed_dim, embed_dim);
}
}  // namespace vllm
int main() {
  int64_t* positions; half* q;
  cudaMalloc(&positions, 5 * 8); cudaMalloc(&q, 5 * 128 * 2);
  dim3 grid(5), block(std::min<int64_t>(4 * 32 / 2, 512));
  vllm::rotary<half, true><<<grid, block>>>(positions, q, 128, 4, 32);
}
