// A filter with its taps and a stretch of the signal in shared memory.
// case 1m-32: --grid 4096 --block 256 --arg 'x[1048704]=rand(i)' --arg 'taps[32]=0.03f' --arg 'y[1048576]=0' --arg count=32
// case 128k-100: --grid 512 --block 256 --arg 'x[131200]=rand(i)' --arg 'taps[100]=0.01f' --arg 'y[131072]=0' --arg count=100
__global__ void filter(const float *x, const float *taps, float *y, int count) {
  __shared__ float near[384], weight[128];
  int t = threadIdx.x, i = blockIdx.x * 256 + t;
  near[t] = x[i];
  if (t < count) near[256 + t] = x[i + 256], weight[t] = taps[t];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < count; k++) sum += weight[k] * near[t + k];
  y[i] = sum;
}
