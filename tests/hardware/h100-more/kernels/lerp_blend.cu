// Blends two colour images by a mask.
// case 1080p: --grid 8100 --block 256 --arg 'a[2073600]=hash(i)&255' --arg 'b[2073600]=hash(i+9)&255' --arg 'mask[2073600]=rand(i)' --arg 'out[2073600]=0' --arg n=2073600
// case 480p: --grid 2400 --block 128 --arg 'a[307200]=hash(i)&255' --arg 'b[307200]=hash(i+9)&255' --arg 'mask[307200]=rand(i)' --arg 'out[307200]=0' --arg n=307200
__global__ void blend(const uchar4 *a, const uchar4 *b, const float *mask, uchar4 *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  uchar4 p = a[i], q = b[i];
  int m = 256 * mask[i];
  out[i] = make_uchar4((p.x * m + q.x * (256 - m)) >> 8, (p.y * m + q.y * (256 - m)) >> 8, (p.z * m + q.z * (256 - m)) >> 8, 255);
}
