// Turns an image about its centre, taking the nearest pixel.
// case 1536-slight: --grid 48,192 --block 32,8 --arg 'in[2359296]=rand(i)' --arg 'out[2359296]=0' --arg n=1536 --arg c=0.995 --arg s=0.1
// case 768-steep: --grid 48,48 --block 16,16 --arg 'in[589824]=rand(i)' --arg 'out[589824]=0' --arg n=768 --arg c=0.5 --arg s=0.866
__global__ void turn(const float *in, float *out, int n, float c, float s) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int u = c * (x - n / 2) - s * (y - n / 2) + n / 2, v = s * (x - n / 2) + c * (y - n / 2) + n / 2;
  out[y * n + x] = u >= 0 && u < n && v >= 0 && v < n ? in[v * n + u] : 0;
}
