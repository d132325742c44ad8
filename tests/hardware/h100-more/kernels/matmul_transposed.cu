// C = A times the transpose of B, through padded tiles.
// case 512x512x128: --grid 32,32 --block 16,16 --arg 'a[65536]=rand(i)' --arg 'b[65536]=rand(i+100000)' --arg 'c[262144]=0' --arg n=512 --arg depth=128
// case 96x96x1024: --grid 6,6 --block 16,16 --arg 'a[98304]=rand(i)' --arg 'b[98304]=rand(i+100000)' --arg 'c[9216]=0' --arg n=96 --arg depth=1024
__global__ void timesTransposed(const float *a, const float *b, float *c, int n, int depth) {
  __shared__ float as[16][17], bs[16][17];
  int tx = threadIdx.x, ty = threadIdx.y;
  float sum = 0;
  for (int k0 = 0; k0 < depth; k0 += 16) {
    as[ty][tx] = a[(blockIdx.y * 16 + ty) * depth + k0 + tx];
    bs[ty][tx] = b[(blockIdx.x * 16 + ty) * depth + k0 + tx];
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += as[ty][k] * bs[tx][k];
    __syncthreads();
  }
  c[(blockIdx.y * 16 + ty) * n + blockIdx.x * 16 + tx] = sum;
}
