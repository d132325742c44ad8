// The loss of each row of logits, a block for each row.
// case 2048x1000: --grid 2048 --block 128 --arg 'logits[2048000]=4*rand(i)' --arg 'label[2048]=hash(i)%1000' --arg 'loss[2048]=0' --arg classes=1000
// case 256x8000: --grid 256 --block 512 --arg 'logits[2048000]=4*rand(i)' --arg 'label[256]=hash(i)%8000' --arg 'loss[256]=0' --arg classes=8000
__global__ void entropy(const float *logits, const int *label, float *loss, int classes) {
  __shared__ float part[512];
  const float *row = logits + blockIdx.x * classes;
  float sum = 0;
  for (int c = threadIdx.x; c < classes; c += blockDim.x) sum += expf(row[c]);
  part[threadIdx.x] = sum;
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s >>= 1) {
    if (threadIdx.x < s) part[threadIdx.x] += part[threadIdx.x + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) loss[blockIdx.x] = logf(part[0]) - row[label[blockIdx.x]];
}
