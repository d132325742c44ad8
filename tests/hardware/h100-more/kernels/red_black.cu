// Relaxes the red cells of a chequered grid, in place.
// case 2048: --grid 32,256 --block 32,8 --arg 'u[4194304]=rand(i)' --arg n=2048 --arg omega=1.5
// case 640: --grid 20,40 --block 16,16 --arg 'u[409600]=rand(i)' --arg n=640 --arg omega=1.5
__global__ void relax(float *u, int n, float omega) {
  int y = blockIdx.y * blockDim.y + threadIdx.y, x = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + y % 2, i = y * n + x;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  u[i] += omega * (0.25f * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]) - u[i]);
}
