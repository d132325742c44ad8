// fill float x: rand(i) * 20 - 10
// fill float y: 0
#include <cfloat>
#include <cstdio>
struct __align__(8) MD { float m; float d; };
__device__ __forceinline__ MD combine(MD a, MD b) {
  bool a_bigger = (a.m > b.m);
  MD big = a_bigger ? a : b, small = a_bigger ? b : a;
  return MD{big.m, big.d + small.d * __expf(small.m - big.m)};
}
template <typename T, typename Op> __inline__ __device__ T warpAllReduce(T value, Op op) {
  for (int mask = 16; mask >= 1; mask >>= 1) {
    T other;
    for (size_t w = 0; w < sizeof(T) / sizeof(int); w++)
      reinterpret_cast<int *>(&other)[w] = __shfl_xor_sync(0xffffffffu, reinterpret_cast<int *>(&value)[w], mask);
    value = op(value, other);
  }
  return value;
}
template <int THREADS> __launch_bounds__(THREADS, 2) __global__ void softmax(const float *__restrict x, float *__restrict y, int V) {
  x += blockIdx.x * V, y += blockIdx.x * V;
  __shared__ MD partial[THREADS / 32];
  MD md = {-FLT_MAX, 0.0F};
  for (int e = threadIdx.x; e < V; e += THREADS) md = combine(md, {x[e], 1.0F});
  md = warpAllReduce(md, combine);
  if ((threadIdx.x & 31) == 0) partial[threadIdx.x >> 5] = md;
  __syncthreads();
  md = partial[0];
  for (int w = 1; w < THREADS / 32; w++) md = combine(md, partial[w]);
  const float inverse = __fdividef(1.0F, md.d);
  for (int e = threadIdx.x; e < V; e += THREADS) y[e] = __expf(x[e] - md.m) * inverse;
}
int main() { float *x, *y; const int V = 300, rows = 3; cudaMalloc(&x, V * rows * 4); cudaMalloc(&y, V * rows * 4); softmax<128><<<rows, 128>>>(x, y, V); }
