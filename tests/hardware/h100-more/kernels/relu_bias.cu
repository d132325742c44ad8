// Adds a bias to each row and clips at zero.
// case 4096x768: --grid 12288 --block 256 --arg 'x[3145728]=rand(i)-0.5f' --arg 'bias[768]=rand(i+7)-0.5f' --arg cols=768 --arg n=3145728
// case 512x100: --grid 400 --block 128 --arg 'x[51200]=rand(i)-0.5f' --arg 'bias[100]=rand(i+7)-0.5f' --arg cols=100 --arg n=51200
__global__ void reluBias(float *x, const float *bias, int cols, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = fmaxf(x[i] + bias[i % cols], 0.0f);
}
