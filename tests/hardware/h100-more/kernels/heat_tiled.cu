// A step of the heat equation through a shared tile with a halo.
// case 1792: --grid 128,128 --block 16,16 --arg 'u[3211264]=rand(i)' --arg 'next[3211264]=0' --arg n=1792 --arg alpha=0.2
// case 448: --grid 32,32 --block 16,16 --arg 'u[200704]=rand(i)' --arg 'next[200704]=0' --arg n=448 --arg alpha=0.2
__global__ void heat(const float *u, float *next, int n, float alpha) {
  __shared__ float tile[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * 14 + tx - 1, y = blockIdx.y * 14 + ty - 1;
  bool inside = x >= 0 && x < n && y >= 0 && y < n;
  tile[ty][tx] = inside ? u[y * n + x] : 0.0f;
  __syncthreads();
  if (inside && tx > 0 && tx < 15 && ty > 0 && ty < 15)
    next[y * n + x] = tile[ty][tx] + alpha * (tile[ty - 1][tx] + tile[ty + 1][tx] + tile[ty][tx - 1] + tile[ty][tx + 1] - 4 * tile[ty][tx]);
}
