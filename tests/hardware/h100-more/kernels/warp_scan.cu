// Running sums within each block, from shuffles and one shared step.
// case 2m: --grid 8192 --block 256 --arg 'x[2097152]=hash(i)%10'
// case 512k-block1024: --grid 512 --block 1024 --arg 'x[524288]=hash(i)%10'
__device__ int scan(int v) {
  for (int d = 1; d < 32; d *= 2) {
    int other = __shfl_up_sync(0xffffffff, v, d);
    if (threadIdx.x % 32 >= d) v += other;
  }
  return v;
}
__global__ void sums(int *x) {
  __shared__ int totals[32];
  int i = blockIdx.x * blockDim.x + threadIdx.x, warp = threadIdx.x / 32, v = scan(x[i]);
  if (threadIdx.x % 32 == 31) totals[warp] = v;
  __syncthreads();
  if (warp == 0) totals[threadIdx.x] = scan(threadIdx.x < blockDim.x / 32 ? totals[threadIdx.x] : 0);
  __syncthreads();
  x[i] = v + (warp > 0 ? totals[warp - 1] : 0);
}
