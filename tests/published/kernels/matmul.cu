__global__ void naive(const float *a, const float *b, float *c, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

template <int TILE, bool BLEND>
__global__ void tiled(const float *a, const float *b, float *c, int n, float alpha, float beta) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
  float sum = 0;
  for (int phase = 0; phase < n / TILE; phase++) {
    left[y][x] = a[row * n + phase * TILE + x];
    right[y][x] = b[(phase * TILE + y) * n + column];
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = BLEND ? alpha * sum + beta * c[row * n + column] : sum;
}

__global__ void patch(const float *a, const float *b, float *c, int n, float alpha, float beta) {
  int row = 32 * blockIdx.x + threadIdx.x / 32, column = 32 * blockIdx.y + threadIdx.x % 32;
  if (row < n && column < n) {
    float sum = beta * c[row * n + column];
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column] * alpha;
    c[row * n + column] = sum;
  }
}

__global__ void uncoalesced(const float *a, const float *b, float *c, int n, float alpha, float beta) {
  unsigned row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && column < n) {
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = alpha * sum + beta * c[row * n + column];
  }
}
