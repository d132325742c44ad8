// fill float values: rand(i)
// fill float partial: 0
// fill float result: 0
__device__ unsigned int count = 0;
__shared__ bool isLast;
__device__ __noinline__ float blockSum(float v) {
    static __shared__ float sums[32];
    int lane = threadIdx.x % warpSize, wid = threadIdx.x / warpSize;
#pragma unroll
    for (int mask = 16; mask; mask /= 2) v += __shfl_xor_sync(~0, v, mask, 32);
    __syncthreads();
    if (lane == 0) sums[wid] = v;
    __syncthreads();
    v = 0;
    for (int w = blockDim.x >> 5; w--;) v += sums[w];
    return v;
}
extern "C" __global__ void sum(const float* values, unsigned int N, volatile float* partial, float* result) {
    float mine = blockSum(blockIdx.x * blockDim.x + threadIdx.x < N ? values[blockIdx.x * blockDim.x + threadIdx.x] : 0);
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = mine;
        __threadfence();
        isLast = atomicInc(&count, gridDim.x) == (gridDim.x - 1);
    }
    __syncthreads();
    if (isLast) {
        float total = blockSum(threadIdx.x < gridDim.x ? partial[threadIdx.x] : 0.0f);
        if (threadIdx.x == 0) { *result = total; count = 0; }
    }
}
int main() {
    float *values, *partial, *result;
    cudaMalloc(&values, 700 * 4); cudaMalloc(&partial, 6 * 4); cudaMalloc(&result, 4);
    sum<<<6, 128, 0, 0>>>(values, 700, partial, result);
}
