// The least and the greatest element of each block's share.
// case 4m: --grid 512 --block 256 --arg 'x[4194304]=hash(i)>>4' --arg 'least[512]=0' --arg 'most[512]=0' --arg n=4194304
// case 1m: --grid 4096 --block 256 --arg 'x[1048576]=hash(i)>>4' --arg 'least[4096]=0' --arg 'most[4096]=0' --arg n=1048576
__global__ void extremes(const int *x, int *least, int *most, int n) {
  __shared__ int low[256], high[256];
  int t = threadIdx.x, a = 0x7fffffff, b = 0;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) a = min(a, x[i]), b = max(b, x[i]);
  low[t] = a, high[t] = b;
  __syncthreads();
  for (int s = 128; s > 0; s >>= 1) {
    if (t < s) low[t] = min(low[t], low[t + s]), high[t] = max(high[t], high[t + s]);
    __syncthreads();
  }
  if (t == 0) least[blockIdx.x] = low[0], most[blockIdx.x] = high[0];
}
