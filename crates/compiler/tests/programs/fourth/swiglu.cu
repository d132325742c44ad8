// fill __half input: rand(i) * 4 - 2
// fill __half out: 0
#include <cuda_fp16.h>
#include <cmath>
namespace kernels {
template <typename T> __device__ __forceinline__ T silu(const T& x) { return (T)(((float)x) / (1.0f + expf((float)-x))); }
template <typename T> __device__ __forceinline__ T gelu(const T& x) { const float f = (float)x; constexpr float ALPHA = M_SQRT1_2; return (T)(f * 0.5f * (1.0f + ::erf(f * ALPHA))); }
template <typename scalar_t, scalar_t (*ACT_FN)(const scalar_t&), bool act_first>
__device__ __forceinline__ scalar_t compute(const scalar_t& x, const scalar_t& y) { return act_first ? ACT_FN(x) * y : x * ACT_FN(y); }
template <typename scalar_t, scalar_t (*ACT_FN)(const scalar_t&), bool act_first>
__global__ void act_and_mul(scalar_t* __restrict__ out, const scalar_t* __restrict__ input, const int d) {
  const int64_t token = blockIdx.x;
  for (int64_t idx = threadIdx.x; idx < d; idx += blockDim.x)
    out[token * d + idx] = compute<scalar_t, ACT_FN, act_first>(__ldg(&input[token * 2 * d + idx]), __ldg(&input[token * 2 * d + d + idx]));
}
}
#define LAUNCH(KERNEL, FIRST) kernels::act_and_mul<half, KERNEL<half>, FIRST><<<3, 64>>>(out, input, 100);
int main() { half *input, *out; cudaMalloc(&input, 1200); cudaMalloc(&out, 600); LAUNCH(kernels::silu, true) }
