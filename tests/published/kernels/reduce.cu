extern __shared__ int slots[];

__device__ void halve(int *sums) {
  for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (threadIdx.x < stride) slots[threadIdx.x] += slots[threadIdx.x + stride];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = slots[0];
}

__global__ void modulo(const int *in, int *sums, int n) {
  int me = threadIdx.x, i = blockIdx.x * blockDim.x + me;
  slots[me] = i < n ? in[i] : 0;
  __syncthreads();
  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    if (me % (2 * stride) == 0) slots[me] += slots[me + stride];
    __syncthreads();
  }
  if (me == 0) sums[blockIdx.x] = slots[0];
}

__global__ void halving(const int *in, int *sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  slots[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  halve(sums);
}

__global__ void two_loads_in_slot(const int *in, int *sums, int n) {
  int me = threadIdx.x, i = 2 * blockIdx.x * blockDim.x + me;
  slots[me] = 0;
  __syncthreads();
  if (i >= n) return;
  slots[me] += in[i];
  if (i + blockDim.x < n) slots[me] += in[i + blockDim.x];
  __syncthreads();
  halve(sums);
}

__global__ void two_loads(const int *in, int *sums, int n) {
  int i = 2 * blockIdx.x * blockDim.x + threadIdx.x, sum = i < n ? in[i] : 0;
  if (i + blockDim.x < n) sum += in[i + blockDim.x];
  slots[threadIdx.x] = sum;
  __syncthreads();
  halve(sums);
}

__global__ void in_place(int *data, int *sums, unsigned n) {
  unsigned me = threadIdx.x, i = blockIdx.x * blockDim.x + me;
  if (i >= n) return;
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    if (me % (2 * stride) == 0 && i + stride < n) data[i] += data[i + stride];
    __syncthreads();
  }
  if (me == 0) sums[blockIdx.x] = data[i];
}

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(0xffffffff, value, distance);
  return value;
}

__device__ void block_sum(float value, float *sums) {
  __shared__ float partial[32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  value = warp_sum(value);
  if (lane == 0) partial[warp] = value;
  __syncthreads();
  if (warp == 0) {
    value = warp_sum(lane < blockDim.x / 32 ? partial[lane] : 0);
    if (lane == 0) sums[blockIdx.x] = value;
  }
}

__global__ void shuffled(const float *in, float *sums, size_t n) {
  size_t i = 2 * (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  if (i < n) sum += in[i];
  if (i + blockDim.x < n) sum += in[i + blockDim.x];
  block_sum(sum, sums);
}

__global__ void by_fours(const float *in, float *sums, size_t n) {
  size_t me = (size_t)blockIdx.x * blockDim.x + threadIdx.x, threads = (size_t)gridDim.x * blockDim.x;
  float sum = 0;
  for (size_t i = me; i < n / 4; i += threads) {
    float4 four = reinterpret_cast<const float4 *>(in)[i];
    sum += four.x + four.y + four.z + four.w;
  }
  for (size_t i = n / 4 * 4 + me; i < n; i += threads) sum += in[i];
  block_sum(sum, sums);
}
