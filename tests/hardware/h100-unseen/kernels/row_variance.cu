// The variance of each row, a warp for each row.
// case 8192x384: --grid 1024 --block 32,8 --arg 'x[3145728]=rand(i)' --arg 'variance[8192]=0' --arg columns=384
// case 600x2000: --grid 150 --block 32,4 --arg 'x[1200000]=rand(i)' --arg 'variance[600]=0' --arg columns=2000
__global__ void spread(const float *x, float *variance, int columns) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  float sum = 0, squares = 0;
  for (int c = threadIdx.x; c < columns; c += 32) {
    float v = x[row * columns + c];
    sum += v, squares += v * v;
  }
  for (int d = 16; d; d >>= 1) sum += __shfl_down_sync(~0u, sum, d), squares += __shfl_down_sync(~0u, squares, d);
  if (threadIdx.x == 0) variance[row] = squares / columns - sum * sum / columns / columns;
}
