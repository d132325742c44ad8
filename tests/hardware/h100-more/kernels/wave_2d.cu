// One step of the wave equation in double precision.
// case 1280: --grid 40,160 --block 32,8 --arg 'now[1638400]=rand(i)' --arg 'before[1638400]=0.5' --arg 'after[1638400]=0' --arg n=1280 --arg c=0.2
// case 512-block16: --grid 32,32 --block 16,16 --arg 'now[262144]=rand(i)' --arg 'before[262144]=0.5' --arg 'after[262144]=0' --arg n=512 --arg c=0.2
__global__ void step(const double *now, const double *before, double *after, int n, double c) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
    after[i] = 2 * now[i] - before[i] + c * (now[i - 1] + now[i + 1] + now[i - n] + now[i + n] - 4 * now[i]);
}
