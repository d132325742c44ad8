// fill float x: 100 + rand(i) * 10
// fill float stats: 0
#include <cuda_runtime.h>
template <typename T> inline __device__ void combine(T b_mean, T b_m2, T b_count, T* mean, T* m2, T* count) {
  if (b_count == 0) { return; }
  T total = *count + b_count, share = b_count / total, delta = b_mean - *mean;
  *mean += delta * share;
  *m2 += b_m2 + delta * delta * (*count) * share;
  *count = total;
}
template <typename T> __inline__ __device__ T Rsqrt(T x);
template <> __inline__ __device__ float Rsqrt<float>(float x) { return rsqrt(x); }
template <> __inline__ __device__ double Rsqrt<double>(double x) { return rsqrt(x); }
template <typename T> __global__ void moments(const T* x, T* stats, int cols) {
  extern __shared__ __align__(sizeof(double)) unsigned char shared_buf[];
  auto* buf = reinterpret_cast<T*>(shared_buf);
  T mean = 0, m2 = 0, count = 0;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) combine<T>(buf[c] = x[blockIdx.x * cols + c], 0, 1, &mean, &m2, &count);
  for (int mask = 16; mask > 0; mask /= 2)
    combine(__shfl_down_sync(0xffffffff, mean, mask), __shfl_down_sync(0xffffffff, m2, mask), __shfl_down_sync(0xffffffff, count, mask), &mean, &m2, &count);
  if (threadIdx.x == 0) { stats[2 * blockIdx.x] = mean; stats[2 * blockIdx.x + 1] = (buf[0] - 100) * Rsqrt(m2 / count); }
}
int main() { float *x, *stats; cudaMalloc(&x, 4 * 150 * 4); cudaMalloc(&stats, 32); moments<<<4, 32, 150 * sizeof(float)>>>(x, stats, 150); }
