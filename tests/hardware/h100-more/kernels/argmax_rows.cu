// The position of each row's largest element, a warp for each row.
// case 4096x1000: --grid 512 --block 256 --arg 'x[4096000]=rand(i)' --arg 'best[4096]=0' --arg columns=1000
// case 32768x64: --grid 8192 --block 128 --arg 'x[2097152]=rand(i)' --arg 'best[32768]=0' --arg columns=64
__global__ void argmax(const float *x, int *best, int columns) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32, at = 0;
  float most = -1e30f;
  for (int c = lane; c < columns; c += 32)
    if (x[row * columns + c] > most) most = x[row * columns + c], at = c;
  for (int d = 16; d > 0; d /= 2) {
    float other = __shfl_xor_sync(0xffffffff, most, d);
    int there = __shfl_xor_sync(0xffffffff, at, d);
    if (other > most || (other == most && there < at)) most = other, at = there;
  }
  if (lane == 0) best[row] = at;
}
