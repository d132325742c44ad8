// One generation on a torus.
// case 1024: --grid 64,64 --block 16,16 --arg 'cells[1048576]=hash(i)&1' --arg 'next[1048576]=0' --arg n=1024
// case 1000-rows: --grid 4,1000 --block 256,1 --arg 'cells[1000000]=hash(i)&1' --arg 'next[1000000]=0' --arg n=1000
__global__ void life(const int *cells, int *next, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  int alive = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      if (dx != 0 || dy != 0) alive += cells[((y + dy + n) % n) * n + (x + dx + n) % n];
  next[y * n + x] = alive == 3 || (alive == 2 && cells[y * n + x]);
}
