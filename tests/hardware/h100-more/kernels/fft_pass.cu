// One radix-2 pass of a fast Fourier transform, out of place.
// case 2m-wide: --grid 4096 --block 256 --arg 'in[2097152]=rand(i)-0.5f' --arg 'out[2097152]=0' --arg span=1024 --arg pairs=1048576
// case 512k-narrow: --grid 2048 --block 128 --arg 'in[524288]=rand(i)-0.5f' --arg 'out[524288]=0' --arg span=2 --arg pairs=262144
__global__ void butterfly(const float2 *in, float2 *out, int span, int pairs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, k = i & (span - 1);
  float angle = -3.14159265f * k / span, c = __cosf(angle), s = __sinf(angle);
  float2 a = in[i], b = in[i + pairs];
  float re = b.x * c - b.y * s, im = b.x * s + b.y * c;
  out[2 * i - k] = make_float2(a.x + re, a.y + im);
  out[2 * i - k + span] = make_float2(a.x - re, a.y - im);
}
