// Normalizes each channel of a batch of images with stored statistics.
// case 32x64x784: --grid 6272 --block 256 --arg 'x[1605632]=rand(i)' --arg 'mean[64]=0.5f' --arg 'variance[64]=0.1f+rand(i)' --arg 'y[1605632]=0' --arg channels=64 --arg pixels=784 --arg n=1605632
// case 8x256x196: --grid 784 --block 512 --arg 'x[401408]=rand(i)' --arg 'mean[256]=0.5f' --arg 'variance[256]=0.1f+rand(i)' --arg 'y[401408]=0' --arg channels=256 --arg pixels=196 --arg n=401408
__global__ void normalize(const float *x, const float *mean, const float *variance, float *y, int channels, int pixels, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int c = i / pixels % channels;
  y[i] = (x[i] - mean[c]) * rsqrtf(variance[c] + 1e-5f);
}
