// fill int input: hash(i) % 100
// fill int output: 0
#include <cstdio>
template <class T> struct SharedMemory {
  __device__ inline operator T *() { extern __shared__ int raw[]; return (T *)raw; }
  __device__ inline operator const T *() const { extern __shared__ int raw[]; return (T *)raw; }
};
template <unsigned int blockSize, typename T> __device__ void lastWarp(volatile T *s, unsigned int tid) {
  T v = s[tid];
  if (blockSize >= 64) v += s[tid + 32];
  for (int d = warpSize / 2; d > 0; d >>= 1) v += __shfl_down_sync(0xFFFFFFFF, v, d);
  __syncwarp();
  if (!tid) s[0] = v;
}
template <class T, unsigned int blockSize, bool isPow2>
__global__ void total(T *input, T *output, unsigned int n) {
  T *s = SharedMemory<T>();
  unsigned int tid = threadIdx.x, i = blockIdx.x * blockSize * 2 + tid;
  T mine = 0;
  while (i < n) {
    mine += input[i];
    if (isPow2 || i + blockSize < n) mine += input[i + blockSize];
    i += blockSize * 2 * gridDim.x;
  }
  s[tid] = mine;
  __syncthreads();
  if (blockSize >= 256) { if (tid < 128) s[tid] += s[tid + 128]; __syncthreads(); }
  if (blockSize >= 128) { if (tid < 64) s[tid] += s[tid + 64]; __syncthreads(); }
  if (tid < 32) lastWarp<blockSize>(s, tid);
  if (tid == 0) output[blockIdx.x] = s[0];
}
template <class T> void launch(int size, int threads, int blocks, T *in, T *out) {
  int bytes = (threads <= 32) ? 2 * threads * sizeof(T) : threads * sizeof(T);
  switch (threads) {
    case 256: total<T, 256, false><<<blocks, threads, bytes>>>(in, out, size); break;
    case 128: total<T, 128, false><<<blocks, threads, bytes>>>(in, out, size); break;
  }
}
int main() {
  const int size = 5000;
  int *d_input = NULL, *d_output = NULL;
  cudaMalloc((void **)&d_input, size * sizeof(int));
  cudaMalloc((void **)&d_output, 4 * sizeof(int));
  launch<int>(size, 256, 4, d_input, d_output);
}
