// Counts the elements above a threshold, with one atomic for each block.
// case 4m: --grid 1024 --block 256 --arg 'x[4194304]=rand(i)' --arg 'total[1]=0' --arg threshold=0.7 --arg n=4194304
// case 1m: --grid 2048 --block 512 --arg 'x[1048576]=rand(i)' --arg 'total[1]=0' --arg threshold=0.9 --arg n=1048576
__global__ void count(const float *x, int *total, float threshold, int n) {
  __shared__ int own;
  if (threadIdx.x == 0) own = 0;
  __syncthreads();
  int found = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) found += x[i] > threshold;
  if (found) atomicAdd(&own, found);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, own);
}
