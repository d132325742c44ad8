// Running sums down the columns of a table, a thread for each.
// case 64x32768: --grid 128 --block 256 --arg 'in[2097152]=hash(i)%10' --arg 'out[2097152]=0' --arg rows=64 --arg columns=32768
// case 400x2048: --grid 16 --block 128 --arg 'in[819200]=hash(i)%10' --arg 'out[819200]=0' --arg rows=400 --arg columns=2048
__global__ void down(const int *__restrict__ in, int *__restrict__ out, int rows, int columns) {
  int c = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
  for (int r = 0; r < rows; r++) out[r * columns + c] = sum += in[r * columns + c];
}
