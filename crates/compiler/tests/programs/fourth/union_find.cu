// fill int parent: i
// fill int edges: hash(i) % 120
// fill int sizes: 0
#include <cstdio>
static const int ThreadsPerBlock = 128;
static inline __device__ int representative(const int idx, volatile int* const __restrict__ parent) {
  int curr = idx, next;
  while (curr > (next = parent[curr])) curr = next;
  return curr;
}
static __global__ __launch_bounds__(ThreadsPerBlock, 2048 / ThreadsPerBlock)
void components(const int count, const int2* const __restrict__ edges, int* const parent, int* const sizes) {
  if (threadIdx.x < count) {
    int a = representative(edges[threadIdx.x].x, parent), b = representative(edges[threadIdx.x].y, parent);
    bool repeat;
    do {
      repeat = false;
      if (a != b) {
        int ret;
        if (a < b) { if ((ret = atomicCAS(&parent[b], b, a)) != b) { b = ret; repeat = true; } }
        else if ((ret = atomicCAS(&parent[a], a, b)) != a) { a = ret; repeat = true; }
      }
    } while (repeat);
  }
  __syncthreads();
  const int root = threadIdx.x < 120 ? representative(threadIdx.x, parent) : -1;
  __syncthreads();
  if (root >= 0) atomicAdd(sizes + (parent[threadIdx.x] = root), 1);
}
int main() { int *parent, *sizes; int2* edges; cudaMalloc(&parent, 480); cudaMalloc(&sizes, 480); cudaMalloc(&edges, 70 * sizeof(int2)); components<<<1, ThreadsPerBlock>>>(70, edges, parent, sizes); }
