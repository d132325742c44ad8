// fill unsigned keys: hash(i) >> 20
#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#include <stdio.h>
#define NUM_BANKS 32
#define LOG_NUM_BANKS 5
#ifdef ZERO_BANK_CONFLICTS
#define PAD(n) ((n) >> NUM_BANKS + (n) >> (2 * LOG_NUM_BANKS))
#else
#define PAD(n) ((n) + ((n) >> LOG_NUM_BANKS))
#endif
enum { THREADS = 128, SLOTS = PAD(THREADS) };
template<class T> __device__ T plus_scan(T *x)
{
    unsigned int i = threadIdx.x, n = blockDim.x;
    for (unsigned int offset = 1; offset < n; offset *= 2) {
        T t;
        if (i >= offset) t = x[PAD(i - offset)];
        __syncthreads();
        if (i >= offset) x[PAD(i)] = t + x[PAD(i)];
        __syncthreads();
    }
    return x[PAD(i)];
}
__global__ void sort(unsigned int *keys)
{
    __shared__ unsigned int flags[SLOTS], moved[THREADS];
    register unsigned int i = threadIdx.x, key = keys[blockIdx.x * THREADS + i];
    for (int bit = 0; bit < 12; ++bit) {
        unsigned int p = (key >> bit) & 1;
        flags[PAD(i)] = p;
        int ones = __syncthreads_count(p);
        unsigned int before = plus_scan(flags);
        moved[p ? before - 1 + THREADS - ones : i - before] = key;
        __syncthreads();
        key = moved[i];
    }
    keys[blockIdx.x * THREADS + i] = key;
}
int main() { unsigned int *dev_keys = 0; cudaError_t status = cudaMalloc((void**)&dev_keys, 2 * THREADS * 4); if (status != cudaSuccess) goto Error; sort<<<2, THREADS>>>(dev_keys);
Error:
    return 0;
}
