// Reverses an array through shared memory, so that both its read and its write are coalesced.
// case 4m: --grid 16384 --block 256 --shared 1024 --arg 'in[4194304]=i' --arg 'out[4194304]=0'
// case 1m-block1024: --grid 1024 --block 1024 --shared 4096 --arg 'in[1048576]=i' --arg 'out[1048576]=0'
__global__ void reverse(const int *in, int *out) {
  extern __shared__ int tile[];
  tile[blockDim.x - 1 - threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  out[(gridDim.x - 1 - blockIdx.x) * blockDim.x + threadIdx.x] = tile[threadIdx.x];
}
