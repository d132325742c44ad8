// Prices an option on a binomial tree, a block for each option.
// case 512x127: --grid 512 --block 128 --arg 'strike[512]=80+40*rand(i)' --arg 'price[512]=0'
// case 64x255: --grid 64 --block 256 --arg 'strike[64]=80+40*rand(i)' --arg 'price[64]=0'
__global__ void tree(const float *strike, float *price) {
  __shared__ float value[257];
  int t = threadIdx.x, steps = blockDim.x - 1;
  value[t] = fmaxf(100 * expf(0.02f * (2 * t - steps)) - strike[blockIdx.x], 0.0f);
  for (int left = steps; left > 0; left--) {
    __syncthreads();
    float mixed = t < left ? 0.501f * value[t + 1] + 0.498f * value[t] : 0;
    __syncthreads();
    value[t] = mixed;
  }
  if (t == 0) price[blockIdx.x] = value[0];
}
