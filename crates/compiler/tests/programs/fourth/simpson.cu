// fill double total: 0
#include <stdio.h>
#include <math.h>
#include <time.h>
#define NBIN 3000
#define NUM_BLOCK 3
#define NUM_THREAD 64
int tid;
double pi = 0;
__host__ __device__ double f(double x) { return 4.0 / (1.0 + x * x) + log1p(x) * cbrt(x) - asin(x); }
__global__ void integrate(double *total, long nbin, double step) {
  __shared__ double cache[NUM_THREAD];
  int tid = threadIdx.x;
  double sum = 0.0, c = 0.0;
  for (long i = blockIdx.x * blockDim.x + tid; i <= nbin; i += (long) NUM_THREAD * NUM_BLOCK) {
    double y = (i == 0 || i == nbin ? 1 : i & 1 ? 4 : 2) * f(fmin(i * step, 1.)) - c;
    volatile double t = sum + y;
    c = (t - sum) - y; sum = t;
  }
  cache[tid] = sum;
  __syncthreads();
  int i = blockDim.x / 2;
  while (i != 0) { if (tid < i) cache[tid] += cache[tid + i]; __syncthreads(); i /= 2; }
  if (tid == 0) atomicAdd(total, cache[0] * step / 3);
}
int main(void) { clock_t start = clock(); dim3 dimGrid(NUM_BLOCK,1,1); dim3 dimBlock(NUM_THREAD,1,1); double *total, step = 1.0/NBIN;
  cudaMalloc((void **) &total, sizeof(double)); integrate <<<dimGrid, dimBlock>>> (total, NBIN, step); printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC); }
