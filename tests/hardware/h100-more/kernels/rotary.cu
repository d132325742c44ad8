// Rotates pairs of features by an angle that grows with the position.
// case 4096x512: --grid 4096 --block 256 --arg 'x[2097152]=rand(i)-0.5f' --arg width=512
// case 8192x64: --grid 8192 --block 32 --arg 'x[524288]=rand(i)-0.5f' --arg width=64
__global__ void rotate(float *x, int width) {
  float *pair = x + blockIdx.x * width + 2 * threadIdx.x;
  float angle = blockIdx.x % 512 * expf(-18.42f * threadIdx.x / width), c = cosf(angle), s = sinf(angle);
  float a = pair[0], b = pair[1];
  pair[0] = a * c - b * s;
  pair[1] = a * s + b * c;
}
