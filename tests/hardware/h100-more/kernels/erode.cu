// Shrinks the bright parts of an image with a square window.
// case 1024-r1: --grid 32,128 --block 32,8 --arg 'in[1048576]=hash(i)&255' --arg 'out[1048576]=0' --arg n=1024 --arg radius=1
// case 512-r3: --grid 32,32 --block 16,16 --arg 'in[262144]=hash(i)&255' --arg 'out[262144]=0' --arg n=512 --arg radius=3
__global__ void erode(const int *in, int *out, int n, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, least = 255;
  for (int v = max(y - radius, 0); v <= min(y + radius, n - 1); v++)
    for (int u = max(x - radius, 0); u <= min(x + radius, n - 1); u++) least = min(least, in[v * n + u]);
  out[y * n + x] = least;
}
