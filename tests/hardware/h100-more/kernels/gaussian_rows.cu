// The horizontal pass of a Gaussian blur, through a shared row with its halo.
// case 2048x1024: --grid 8,1024 --block 256 --arg 'in[2097152]=rand(i)' --arg 'out[2097152]=0' --arg 'weights[9]=0.11f' --arg width=2048
// case 512x512: --grid 2,512 --block 256 --arg 'in[262144]=rand(i)' --arg 'out[262144]=0' --arg 'weights[9]=0.11f' --arg width=512
#define RADIUS 4
__constant__ float weights[2 * RADIUS + 1];
__global__ void blur(const float *in, float *out, int width) {
  __shared__ float row[256 + 2 * RADIUS];
  int start = blockIdx.x * 256;
  for (int k = threadIdx.x; k < 256 + 2 * RADIUS; k += 256)
    row[k] = in[blockIdx.y * width + min(max(start + k - RADIUS, 0), width - 1)];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k <= 2 * RADIUS; k++) sum += weights[k] * row[threadIdx.x + k];
  out[blockIdx.y * width + start + threadIdx.x] = sum;
}
