// A fully connected layer with a ReLU, a thread for each output.
// case 512x256x128: --grid 4,512 --block 64 --arg 'x[65536]=rand(i)-0.5f' --arg 'w[32768]=rand(i+7777777)-0.5f' --arg 'bias[256]=0.1f' --arg 'y[131072]=0' --arg inputs=128 --arg outputs=256
// case 16x1024x784: --grid 4,16 --block 256 --arg 'x[12544]=rand(i)-0.5f' --arg 'w[802816]=rand(i+7777777)-0.5f' --arg 'bias[1024]=0.1f' --arg 'y[16384]=0' --arg inputs=784 --arg outputs=1024
__global__ void dense(const float *x, const float *w, const float *bias, float *y, int inputs, int outputs) {
  int o = blockIdx.x * blockDim.x + threadIdx.x, sample = blockIdx.y;
  float sum = bias[o];
  for (int k = 0; k < inputs; k++) sum += x[sample * inputs + k] * w[k * outputs + o];
  y[sample * outputs + o] = fmaxf(sum, 0.0f);
}
