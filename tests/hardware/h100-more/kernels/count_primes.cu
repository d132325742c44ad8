// Trial division, with an atomic count.
// case 50k: --grid 196 --block 256 --arg 'count[1]=0' --arg limit=50000
// case 20k-block64: --grid 313 --block 64 --arg 'count[1]=0' --arg limit=20000
__global__ void countPrimes(int *count, int limit) {
  int n = blockIdx.x * blockDim.x + threadIdx.x;
  if (n < 2 || n >= limit) return;
  for (int d = 2; d * d <= n; d++)
    if (n % d == 0) return;
  atomicAdd(count, 1);
}
