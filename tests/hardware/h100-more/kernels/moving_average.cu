// The mean of a sliding window, read straight from global memory.
// case 1m-16: --grid 4096 --block 256 --arg 'x[1048640]=rand(i)' --arg 'y[1048576]=0' --arg window=16
// case 64k-200: --grid 512 --block 128 --arg 'x[65736]=rand(i)' --arg 'y[65536]=0' --arg window=200
__global__ void average(const float *x, float *y, int window) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < window; k++) sum += x[i + k];
  y[i] = sum / window;
}
