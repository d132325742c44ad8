// A 5 x 5 convolution with its filter in constant memory.
// case 1024: --grid 64,64 --block 16,16 --arg 'in[1048576]=rand(i)' --arg 'out[1048576]=0' --arg 'filter[25]=0.04f' --arg n=1024
// case 384-block32x4: --grid 12,96 --block 32,4 --arg 'in[147456]=rand(i)' --arg 'out[147456]=0' --arg 'filter[25]=0.04f' --arg n=384
__constant__ float filter[25];
__global__ void convolve(const float *in, float *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int r = -2; r <= 2; r++)
    for (int c = -2; c <= 2; c++)
      if (y + r >= 0 && y + r < n && x + c >= 0 && x + c < n) sum += filter[5 * r + c + 12] * in[(y + r) * n + x + c];
  out[y * n + x] = sum;
}
