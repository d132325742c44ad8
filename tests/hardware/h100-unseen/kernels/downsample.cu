// Halves an image in both directions.
// case 2560x1600: --grid 40,100 --block 32,8 --arg 'in[4096000]=rand(i)' --arg 'out[1024000]=0' --arg width=2560
// case 1024x1024: --grid 32,32 --block 16,16 --arg 'in[1048576]=rand(i)' --arg 'out[262144]=0' --arg width=1024
__global__ void halve(const float *in, float *out, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const float *p = in + 2 * y * width + 2 * x;
  out[y * (width / 2) + x] = 0.25f * (p[0] + p[1] + p[width] + p[width + 1]);
}
