// Sorts each block's keys by counting, for each key, the smaller ones.
// case 1024x128: --grid 1024 --block 128 --shared 512 --arg 'keys[131072]=hash(i)>>8' --arg 'sorted[131072]=0'
// case 100x512: --grid 100 --block 512 --shared 2048 --arg 'keys[51200]=hash(i)>>8' --arg 'sorted[51200]=0'
__global__ void rank(const int *keys, int *sorted) {
  extern __shared__ int own[];
  int base = blockIdx.x * blockDim.x, me = threadIdx.x, key = own[me] = keys[base + me], place = 0;
  __syncthreads();
  for (int j = 0; j < blockDim.x; j++) place += own[j] < key || (own[j] == key && j < me);
  sorted[base + place] = key;
}
