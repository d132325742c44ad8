// Assigns each point to its nearest centre.
// case 128k-k16-d8: --grid 512 --block 256 --arg 'points[1048576]=rand(i)' --arg 'centres[128]=rand(i+5000000)' --arg 'label[131072]=0' --arg n=131072 --arg k=16 --arg d=8
// case 32k-k32-d3: --grid 256 --block 128 --arg 'points[98304]=rand(i)' --arg 'centres[96]=rand(i+5000000)' --arg 'label[32768]=0' --arg n=32768 --arg k=32 --arg d=3
__global__ void assign(const float *points, const float *centres, int *label, int n, int k, int d) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p >= n) return;
  float best = 1e30f;
  int which = 0;
  for (int c = 0; c < k; c++) {
    float distance = 0;
    for (int j = 0; j < d; j++) {
      float delta = points[p * d + j] - centres[c * d + j];
      distance += delta * delta;
    }
    if (distance < best) { best = distance; which = c; }
  }
  label[p] = which;
}
