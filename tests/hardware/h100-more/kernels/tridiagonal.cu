// Solves many tridiagonal systems with constant bands, a thread for each, stored interleaved.
// case 32768x48: --grid 256 --block 128 --arg 'right[1572864]=rand(i)' --arg 'scratch[1572864]=0' --arg systems=32768 --arg n=48
// case 2048x256: --grid 32 --block 64 --arg 'right[524288]=rand(i)' --arg 'scratch[524288]=0' --arg systems=2048 --arg n=256
__global__ void thomas(float *right, float *scratch, int systems, int n) {
  int s = blockIdx.x * blockDim.x + threadIdx.x;
  float c = 0, d = 0;
  for (int k = 0; k < n; k++) {
    float pivot = 1.0f / (4 + c);
    scratch[k * systems + s] = c = -pivot;
    right[k * systems + s] = d = (right[k * systems + s] + d) * pivot;
  }
  for (int k = n - 2; k >= 0; k--) right[k * systems + s] = d = right[k * systems + s] - scratch[k * systems + s] * d;
}
