// One step of the Adam optimizer.
// case 1m: --grid 4096 --block 256 --arg 'w[1048576]=rand(i)' --arg 'g[1048576]=rand(i+2000000)-0.5f' --arg 'm[1048576]=0.1f' --arg 'v[1048576]=0.2f' --arg rate=0.001 --arg n=1048576
// case 4m: --grid 8192 --block 512 --arg 'w[4194304]=rand(i)' --arg 'g[4194304]=rand(i+5000000)-0.5f' --arg 'm[4194304]=0.1f' --arg 'v[4194304]=0.2f' --arg rate=0.001 --arg n=4194304
__global__ void adam(float *w, const float *g, float *m, float *v, float rate, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  m[i] = 0.9f * m[i] + 0.1f * g[i];
  v[i] = 0.999f * v[i] + 0.001f * g[i] * g[i];
  w[i] -= rate * m[i] / (sqrtf(v[i]) + 1e-8f);
}
