// Sobel edge strength of a grey image.
// case 1600x1200: --grid 50,150 --block 32,8 --arg 'in[1920000]=hash(i)&255' --arg 'out[1920000]=0' --arg w=1600 --arg h=1200
// case 640x480-block8x8: --grid 80,60 --block 8,8 --arg 'in[307200]=hash(i)&255' --arg 'out[307200]=0' --arg w=640 --arg h=480
__global__ void sobel(const unsigned char *in, unsigned char *out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1) return;
  const unsigned char *p = in + y * w + x;
  int gx = p[-w + 1] + 2 * p[1] + p[w + 1] - p[-w - 1] - 2 * p[-1] - p[w - 1];
  int gy = p[w - 1] + 2 * p[w] + p[w + 1] - p[-w - 1] - 2 * p[-w] - p[-w + 1];
  out[y * w + x] = min(abs(gx) + abs(gy), 255);
}
