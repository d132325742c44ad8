__global__ void through_shared(int *out) {
  __shared__ int slots[32];
  slots[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = slots[threadIdx.x];
}
