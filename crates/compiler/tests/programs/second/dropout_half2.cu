// fill __half x: rand(i) * 2 - 1
// fill __half bias: rand(i + 4000)
// fill __half y: 0
#include <cuda_fp16.h>
#include <stdint.h>
#define HALF2(value) (reinterpret_cast<half2 *>(&(value))[0])
#define LDST128BITS(value) (reinterpret_cast<float4 *>(&(value))[0])
__device__ __forceinline__ uint2 mulhilo(uint32_t a, uint32_t b) { return make_uint2(a * b, __umulhi(a, b)); }
__device__ uint4 philox(uint4 c, uint2 k) {
#pragma unroll
  for (int r = 0; r < 7; r++) {
    const uint2 p = mulhilo(0xD2511F53, c.x), q = mulhilo(0xCD9E8D57, c.z);
    c = {q.y ^ c.y ^ k.x, q.x, p.y ^ c.w ^ k.y, p.x};
    k.x += 0x9E3779B9; k.y += 0xBB67AE85;
  }
  return c;
}
__global__ void bias_relu_dropout(half *x, half *bias, half *y, float p, unsigned long long seed, int N) {
  int idx = 8 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (idx + 7 >= N) return;
  alignas(16) half pack[8];
  LDST128BITS(pack[0]) = LDST128BITS(x[idx]);
  const uint4 noise = philox(make_uint4(idx, 0, 0, 0), make_uint2(seed, seed >> 32));
  const half2 zero = {__float2half(0.0f), __float2half(0.0f)}, scale = __half2half2(__float2half(1 / (1 - p)));
#pragma unroll
  for (int i = 0; i < 8; i += 2) {
    half2 v = HALF2(pack[i]) + HALF2(bias[(idx + i) % 64]);
    v = __hmul2(__hmul2(v, __hgt2(v, zero)), scale);
    const uint32_t bits = (&noise.x)[i / 2];
    if ((bits & 0xffff) < p * 65536) v.x = 0;
    if ((bits >> 16) < p * 65536) v.y = CUDART_ZERO_FP16;
    HALF2(pack[i]) = v;
  }
  LDST128BITS(y[idx]) = LDST128BITS(pack[0]);
}
int main() { half *x, *bias, *y; cudaMalloc(&x, 2048); cudaMalloc(&bias, 128); cudaMalloc(&y, 2048); bias_relu_dropout<<<2, 64>>>(x, bias, y, 0.25f, 0x123456789abcULL, 1024); }
