// The backward pass of a sigmoid.
// case 3m: --grid 12288 --block 256 --arg 'y[3145728]=rand(i)' --arg 'above[3145728]=rand(i+1)-0.5f' --arg 'below[3145728]=0' --arg n=3145728
// case 500k-block96: --grid 5209 --block 96 --arg 'y[500000]=rand(i)' --arg 'above[500000]=rand(i+1)-0.5f' --arg 'below[500000]=0' --arg n=500000
__global__ void backward(const float *y, const float *above, float *below, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) below[i] = above[i] * y[i] * (1 - y[i]);
}
