// A tiled product of distance matrices, with minimum and sum.
// case 320: --grid 20,20 --block 16,16 --arg 'd[102400]=hash(i)%1000' --arg 'out[102400]=0' --arg n=320
// case 512: --grid 32,32 --block 16,16 --arg 'd[262144]=hash(i)%1000' --arg 'out[262144]=0' --arg n=512
__global__ void shorten(const float *d, float *out, int n) {
  __shared__ float a[16][16], b[16][16];
  int tx = threadIdx.x, ty = threadIdx.y, x = 16 * blockIdx.x + tx, y = 16 * blockIdx.y + ty;
  float best = 1e9f;
  for (int start = 0; start < n; start += 16) {
    a[ty][tx] = d[y * n + start + tx];
    b[ty][tx] = d[(start + ty) * n + x];
    __syncthreads();
    for (int k = 0; k < 16; k++) best = fminf(best, a[ty][k] + b[k][tx]);
    __syncthreads();
  }
  out[y * n + x] = best;
}
