// fill float boxes: rand(i) * 20 + (i % 4 >= 2) * 20
// fill unsigned mask: 0
#include <vector>
int const threadsPerBlock = sizeof(unsigned long long) * 8;
#define DIVUP(m,n) ((m) / (n) + ((m) % (n) > 0))
__device__ inline float overlap(float const * const a, float const * const b) {
  float left = max(a[0], b[0]), right = min(a[2], b[2]), top = max(a[1], b[1]), bottom = min(a[3], b[3]);
  float width = max(right - left + 1, 0.f), height = max(bottom - top + 1, 0.f), both = width * height;
  return both / ((a[2] - a[0] + 1) * (a[3] - a[1] + 1) + (b[2] - b[0] + 1) * (b[3] - b[1] + 1) - both);
}
__global__ void suppress(const int n, const float threshold, const float *boxes, unsigned *mask) {
  const int row_start = blockIdx.y, col_start = blockIdx.x;
  const int row_size = min(n - row_start * threadsPerBlock, threadsPerBlock), col_size = min(n - col_start * threadsPerBlock, threadsPerBlock);
  __shared__ float block_boxes[threadsPerBlock * 4];
  if (threadIdx.x < col_size)
    for (int k = 0; k < 4; k++) block_boxes[threadIdx.x * 4 + k] = boxes[(threadsPerBlock * col_start + threadIdx.x) * 4 + k];
  __syncthreads();
  if (threadIdx.x < row_size) {
    const int current = threadsPerBlock * row_start + threadIdx.x;
    unsigned long long t = 0;
    for (int i = row_start == col_start ? threadIdx.x + 1 : 0; i < col_size; i++)
      if (overlap(boxes + current * 4, block_boxes + i * 4) > threshold) t |= 1ULL << i;
    ((unsigned long long *)mask)[current * DIVUP(n, threadsPerBlock) + col_start] = t;
  }
}
int main() {
  int n = 100; const int cols = DIVUP(n, threadsPerBlock);
  float *boxes = NULL; unsigned *mask = NULL;
  cudaMalloc(&boxes, n * 4 * sizeof(float)); cudaMalloc(&mask, n * cols * sizeof(unsigned long long));
  std::vector<unsigned long long> host(n * cols);
  dim3 blocks(cols, cols); dim3 threads(threadsPerBlock);
  suppress<<<blocks, threads>>>(n, 0.5, boxes, mask);
}
