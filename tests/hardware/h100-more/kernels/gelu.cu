// The tanh form of GELU, in a grid-stride loop.
// case 2m: --grid 1024 --block 256 --arg 'in[2097152]=6*rand(i)-3' --arg 'out[2097152]=0' --arg n=2097152
// case 256k-40blocks: --grid 40 --block 512 --arg 'in[262144]=6*rand(i)-3' --arg 'out[262144]=0' --arg n=262144
__global__ void gelu(const float *in, float *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float x = in[i];
    out[i] = 0.5f * x * (1.0f + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
  }
}
