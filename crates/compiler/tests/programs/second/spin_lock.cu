// fill int mutex: 0
// fill int bins: 0
// fill signed char text: 32 + hash(i) % 95
#include <cstdio>
#include <cctype>
struct Lock {
    int *mutex;
    __device__ void lock(void) { while (atomicCAS(mutex, 0, 1) != 0); __threadfence(); }
    __device__ void unlock(void) { __threadfence(); atomicExch(mutex, 0); }
};
enum Kind { LOWER, UPPER, DIGIT, OTHER, KINDS };
__device__ Kind classify(char c) {
    if (c >= 'a' && c <= 'z') return LOWER;
    else if ('A' <= c && c <= 'Z') return UPPER;
    switch (c) {
        case '0': case '1': case '2': case '3': case '4':
        case '5': case '6': case '7': case '8': case '9': return DIGIT;
        case '\\': case '\'': case '"': default: return OTHER;
    }
}
__global__ void count(const char *text, long size, int *mutex, int *bins) {
    __shared__ int local[KINDS];
    if (threadIdx.x < KINDS) local[threadIdx.x] = 0;
    __syncthreads();
    for (long i = threadIdx.x + blockIdx.x * blockDim.x; i < size; i += blockDim.x * gridDim.x) atomicAdd(&(local[classify(text[i])]), 1);
    __syncthreads();
    if (threadIdx.x == 0) {
        Lock lock = {mutex};
        lock.lock();
        for (int k = LOWER; k < KINDS; k++) ((volatile int *)bins)[k] += local[k];
        lock.unlock();
        if (blockIdx.x == 0) printf("block %u of %d: %5.1f%% %s\n", blockIdx.x, gridDim.x, 100.0 * local[0] / size, "lower");
    }
}
int main() { char *text; int *mutex, *bins; cudaMalloc(&text, 3000); cudaMalloc(&mutex, 4); cudaMalloc(&bins, KINDS * sizeof(int)); count<<<5, 96>>>(text, 3000, mutex, bins); }
