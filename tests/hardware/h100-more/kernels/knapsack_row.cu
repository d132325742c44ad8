// One row of the knapsack table.
// case 4m: --grid 8192 --block 512 --arg 'before[4194304]=i/3' --arg 'after[4194304]=0' --arg weight=1001 --arg value=400 --arg capacity=4194304
// case 300k: --grid 1172 --block 256 --arg 'before[300000]=i/3' --arg 'after[300000]=0' --arg weight=37 --arg value=20 --arg capacity=300000
__global__ void row(const int *before, int *after, int weight, int value, int capacity) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c < capacity) after[c] = c < weight ? before[c] : max(before[c], before[c - weight] + value);
}
