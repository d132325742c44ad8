// fill float prices: 0
#include <math.h>
#define NUM_STEPS 64
#define THREADBLOCK_SIZE 32
#define ELEMS_PER_THREAD (NUM_STEPS / THREADBLOCK_SIZE)
#if NUM_STEPS % THREADBLOCK_SIZE
#error Bad constants
#endif
#ifndef DOUBLE_PRECISION
typedef float real;
__device__ inline float expiry(float S, float X, float vDt, int i) { float d = S * __expf(vDt * (2.0f * i - NUM_STEPS)) - X; return (d > 0.0F) ? d : 0.0F; }
#else
typedef double real;
#endif
typedef struct { real S; real X; real vDt; real pu; real pd; } __TOptionData;
static __constant__ __TOptionData options[3] = {{20, 18, .03f, .49f, .509f}, {30, 35, .05f, .48f, .519f}, {5, 5, .02f, .5f, .499f}};
__global__ void binomial(real *prices) {
  __shared__ real exchange[THREADBLOCK_SIZE + 1];
  const int tid = threadIdx.x;
  const __TOptionData o = options[blockIdx.x];
  real call[ELEMS_PER_THREAD + 1];
  for (int i = 0; i < ELEMS_PER_THREAD; ++i) call[i] = expiry(o.S, o.X, o.vDt, tid * ELEMS_PER_THREAD + i);
  if (tid == 0) exchange[THREADBLOCK_SIZE] = expiry(o.S, o.X, o.vDt, NUM_STEPS);
  int last = max(0, tid * ELEMS_PER_THREAD - 1);
#pragma unroll 16
  for (int i = NUM_STEPS; i > 0; --i) {
    exchange[tid] = call[0]; __syncthreads();
    call[ELEMS_PER_THREAD] = exchange[tid + 1]; __syncthreads();
    if (i > last) for (int j = 0; j < ELEMS_PER_THREAD; ++j) call[j] = o.pu * call[j + 1] + o.pd * call[j];
  }
  if (tid == 0) prices[blockIdx.x] = call[0];
}
extern "C" void run(real *prices, int count) { binomial<<<count, THREADBLOCK_SIZE>>>(prices); }
int main() { real *prices; cudaMalloc(&prices, 12); run(prices, 3); }
