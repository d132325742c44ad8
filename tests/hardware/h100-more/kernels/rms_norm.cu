// RMS normalization, a block to a row, with shuffles.
// case 2048x2048: --grid 2048 --block 256 --arg 'x[4194304]=rand(i)-0.5f' --arg 'weight[2048]=rand(i)' --arg 'y[4194304]=0' --arg dim=2048
// case 96x4096: --grid 96 --block 1024 --arg 'x[393216]=rand(i)-0.5f' --arg 'weight[4096]=rand(i)' --arg 'y[393216]=0' --arg dim=4096
__global__ void rmsNorm(const float *x, const float *weight, float *y, int dim) {
  __shared__ float partial[32];
  x += (size_t)blockIdx.x * dim;
  y += (size_t)blockIdx.x * dim;
  float squares = 0;
  for (int j = threadIdx.x; j < dim; j += blockDim.x) squares += x[j] * x[j];
  for (int d = 16; d > 0; d >>= 1) squares += __shfl_xor_sync(0xffffffff, squares, d);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = squares;
  __syncthreads();
  float total = 0;
  for (int w = 0; w < blockDim.x / 32; w++) total += partial[w];
  float scale = rsqrtf(total / dim + 1e-6f);
  for (int j = threadIdx.x; j < dim; j += blockDim.x) y[j] = x[j] * scale * weight[j];
}
