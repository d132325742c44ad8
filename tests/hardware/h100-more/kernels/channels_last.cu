// Reorders images from planes to interleaved channels.
// case 3x1m: --grid 4096 --block 256 --arg 'in[3145728]=rand(i)' --arg 'out[3145728]=0' --arg pixels=1048576 --arg channels=3
// case 16x64k: --grid 512 --block 128 --arg 'in[1048576]=rand(i)' --arg 'out[1048576]=0' --arg pixels=65536 --arg channels=16
__global__ void interleave(const float *in, float *out, int pixels, int channels) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  for (int c = 0; c < channels; c++) out[p * channels + c] = in[c * pixels + p];
}
