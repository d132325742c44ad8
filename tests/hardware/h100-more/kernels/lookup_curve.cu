// Maps each value through a table, with linear interpolation.
// case 2m-table256: --grid 8192 --block 256 --arg 'x[2097152]=rand(i)' --arg 'table[257]=i*i' --arg size=256
// case 1m-table64k: --grid 2048 --block 512 --arg 'x[1048576]=rand(i)' --arg 'table[65537]=i' --arg size=65536
__global__ void curve(float *x, const float *table, int size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float at = x[i] * size;
  int k = at;
  x[i] = table[k] + (at - k) * (table[k + 1] - table[k]);
}
