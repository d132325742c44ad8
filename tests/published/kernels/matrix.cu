__global__ void add_strided(const float *a, const float *b, float *c, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
  int at = row * n + column;
  if (at < n * n) c[at] = a[at] + b[at];
}

__global__ void copy(const float *__restrict__ in, float *out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = in[y * width + x];
}

__global__ void transpose_naive(const int *in, int *out) {
  const int width = 1024;
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * width + y] = in[y * width + x];
}

__global__ void transpose_square(const float *in, float *out, int n) {
  __shared__ float tile[32][32];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  for (int step = 0; step < 32; step += 8) tile[threadIdx.y + step][threadIdx.x] = in[(y + step) * n + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
  for (int step = 0; step < 32; step += 8) out[(y + step) * n + x] = tile[threadIdx.x][threadIdx.y + step];
}

__global__ void transpose_oblong(const float *in, float *out, int width, int height) {
  __shared__ float tile[16][32];
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  unsigned flat = threadIdx.y * blockDim.x + threadIdx.x, across = flat / blockDim.y, down = flat % blockDim.y;
  if (x < width && y < height) {
    tile[threadIdx.y][threadIdx.x] = in[y * width + x];
    __syncthreads();
    out[(blockIdx.x * blockDim.x + across) * height + blockIdx.y * blockDim.y + down] = tile[down][across];
  }
}
