// fill float scores: rand(i) - 0.7f
// fill int best: 0
// fill float top: -100
#include <cuda_runtime.h>
#include <cstdio>
#define gpuErrchk(ans) { gpuAssert((ans), __FILE__, __LINE__); }
inline void gpuAssert(cudaError_t code, const char *file, int line, bool abort = true) {
   if (code != cudaSuccess) { fprintf(stderr, "GPUassert: %s %s %d\n", cudaGetErrorString(code), file, line); if (abort) exit(code); }
}
template <typename K, typename V> struct Pair {
  K key; V value;
  friend __device__ bool operator<(const Pair& a, const Pair& b) { return a.value < b.value || (a.value == b.value && a.key > b.key); }
};
template <typename T> __device__ const T& larger(const T& a, const T& b) { return a < b ? b : a; }
__device__ static float atomicMax(float* address, float val) {
  int* bits = (int*) address; int old = *bits, assumed;
  do { assumed = old; old = ::atomicCAS(bits, assumed, __float_as_int(::fmaxf(val, __int_as_float(assumed)))); } while (assumed != old);
  return __int_as_float(old);
}
__global__ void argmax(const float* scores, int n, int* best, float* top) {
  typedef Pair<int, float> Entry;
  Entry mine = {-1, -1e30f};
  for (int i = threadIdx.x; i < n; i += 32) mine = larger(mine, Entry{i, scores[blockIdx.x * n + i]});
  for (int d = 16; d; d >>= 1) {
    Entry other{__shfl_down_sync(-1, mine.key, d), __shfl_down_sync(-1, mine.value, d)};
    mine = larger(mine, other);
  }
  if (threadIdx.x == 0) best[blockIdx.x] = mine.key, atomicMax(top, mine.value);
}
int main() {
  float *scores, *top; int* best;
  gpuErrchk(cudaMalloc(&scores, 6 * 90 * 4)); gpuErrchk(cudaMalloc(&best, 24)); gpuErrchk(cudaMalloc(&top, 4));
  cudaEvent_t start; cudaEventCreate(&start); cudaEventRecord(start);
  argmax<<<6, 32>>>(scores, 90, best, top);
}
