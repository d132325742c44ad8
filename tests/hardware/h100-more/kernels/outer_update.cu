// One step of Gaussian elimination: every row below the pivot loses a multiple of the pivot's row.
// case 1536: --grid 48,96 --block 32,16 --arg 'a[2359296]=1+rand(i)' --arg n=1536 --arg pivot=100
// case 700: --grid 44,44 --block 16,16 --arg 'a[490000]=1+rand(i)' --arg n=700 --arg pivot=300
__global__ void eliminate(float *a, int n, int pivot) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row > pivot && row < n && column > pivot && column < n)
    a[row * n + column] -= a[row * n + pivot] / a[pivot * n + pivot] * a[pivot * n + column];
}
