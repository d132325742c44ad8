// Takes cube roots by Newton's method, until each has settled.
// case 512k: --grid 2048 --block 256 --arg 'x[524288]=1+100*rand(i)' --arg 'steps[524288]=0'
// case 20k: --grid 160 --block 128 --arg 'x[20480]=1+100000*rand(i)' --arg 'steps[20480]=0'
__global__ void roots(float *x, int *steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, k = 0;
  float target = x[i], r = target;
  while (fabsf(r * r * r - target) > 1e-3f * target && k < 100) r = (2 * r + target / (r * r)) / 3, k++;
  x[i] = r;
  steps[i] = k;
}
