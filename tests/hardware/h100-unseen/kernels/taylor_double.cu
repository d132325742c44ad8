// Sums the series of the exponential in double precision.
// case 512k-12: --grid 2048 --block 256 --arg 'x[524288]=rand(i)' --arg terms=12
// case 16k-60: --grid 128 --block 128 --arg 'x[16384]=rand(i)' --arg terms=60
__global__ void series(double *x, int terms) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double term = 1, sum = 1, v = x[i];
  for (int k = 1; k <= terms; k++) sum += term *= v / k;
  x[i] = sum;
}
