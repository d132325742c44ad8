// Integrates 4 / (1 + x * x) in double precision, with a tree sum in each block.
// case 2m: --grid 264 --block 256 --arg 'partial[264]=0' --arg steps=2097152
// case 256k-8blocks: --grid 8 --block 256 --arg 'partial[8]=0' --arg steps=262144
__global__ void integrate(double *partial, int steps) {
  __shared__ double sums[256];
  double width = 1.0 / steps, sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < steps; i += gridDim.x * blockDim.x) {
    double x = (i + 0.5) * width;
    sum += 4.0 / (1.0 + x * x);
  }
  sums[threadIdx.x] = sum * width;
  __syncthreads();
  for (int s = 128; s > 0; s /= 2) {
    if (threadIdx.x < s) sums[threadIdx.x] += sums[threadIdx.x + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) partial[blockIdx.x] = sums[0];
}
