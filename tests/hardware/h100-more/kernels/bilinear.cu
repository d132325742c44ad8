// Scales a grey image by bilinear interpolation.
// case up-1600x1200: --grid 50,150 --block 32,8 --arg 'in[480000]=rand(i)' --arg 'out[1920000]=0' --arg inW=800 --arg inH=600 --arg outW=1600 --arg outH=1200
// case down-640x480: --grid 40,30 --block 16,16 --arg 'in[2764800]=rand(i)' --arg 'out[307200]=0' --arg inW=1920 --arg inH=1440 --arg outW=640 --arg outH=480
__global__ void resize(const float *in, float *out, int inW, int inH, int outW, int outH) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= outW || y >= outH) return;
  float u = x * (float)(inW - 1) / outW, v = y * (float)(inH - 1) / outH;
  int left = (int)u, top = (int)v;
  float a = u - left, b = v - top;
  const float *p = in + top * inW + left;
  out[y * outW + x] = (1 - b) * ((1 - a) * p[0] + a * p[1]) + b * ((1 - a) * p[inW] + a * p[inW + 1]);
}
