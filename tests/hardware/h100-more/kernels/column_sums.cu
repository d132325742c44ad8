// Each thread sums one column.
// case 512x8192: --grid 64 --block 128 --arg 'a[4194304]=rand(i)' --arg 'sums[8192]=0' --arg rows=512 --arg cols=8192
// case 40x100000: --grid 391 --block 256 --arg 'a[4000000]=rand(i)' --arg 'sums[100000]=0' --arg rows=40 --arg cols=100000
__global__ void columnSums(const float *a, float *sums, int rows, int cols) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= cols) return;
  float sum = 0;
  for (int r = 0; r < rows; r++) sum += a[r * cols + c];
  sums[c] = sum;
}
