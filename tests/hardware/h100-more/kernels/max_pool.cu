// 2 x 2 max pooling over many channels.
// case 64x224: --grid 7,7,64 --block 16,16 --arg 'in[3211264]=rand(i)' --arg 'out[802816]=0' --arg side=224
// case 512x56: --grid 1,7,512 --block 32,4 --arg 'in[1605632]=rand(i)' --arg 'out[401408]=0' --arg side=56
__global__ void pool(const float *in, float *out, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, half = side / 2;
  if (x >= half || y >= half) return;
  const float *p = in + (blockIdx.z * side + 2 * y) * side + 2 * x;
  out[(blockIdx.z * half + y) * half + x] = fmaxf(fmaxf(p[0], p[1]), fmaxf(p[side], p[side + 1]));
}
