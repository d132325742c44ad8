// The distance between every two points of a set.
// case 1024x8: --grid 64,64 --block 16,16 --arg 'points[8192]=rand(i)' --arg 'distance[1048576]=0' --arg n=1024 --arg dims=8
// case 384x50: --grid 3,384 --block 128 --arg 'points[19200]=rand(i)' --arg 'distance[147456]=0' --arg n=384 --arg dims=50
__global__ void distances(const float *points, float *distance, int n, int dims) {
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int d = 0; d < dims; d++) {
    float apart = points[i * dims + d] - points[j * dims + d];
    sum += apart * apart;
  }
  distance[i * n + j] = sqrtf(sum);
}
