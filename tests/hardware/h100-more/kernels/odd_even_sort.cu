// Odd-even transposition sort of each block's keys.
// case 512x64: --grid 512 --block 64 --arg 'keys[65536]=hash(i)%100000'
// case 64x256: --grid 64 --block 256 --arg 'keys[32768]=hash(i)%100000'
__global__ void oddEven(int *keys) {
  __shared__ int s[512];
  int t = threadIdx.x, n = 2 * blockDim.x;
  int *mine = keys + blockIdx.x * n;
  s[t] = mine[t];
  s[t + blockDim.x] = mine[t + blockDim.x];
  for (int phase = 0; phase < n; phase++) {
    __syncthreads();
    int left = 2 * t + (phase & 1);
    if (left + 1 < n && s[left] > s[left + 1]) {
      int held = s[left];
      s[left] = s[left + 1];
      s[left + 1] = held;
    }
  }
  __syncthreads();
  mine[t] = s[t];
  mine[t + blockDim.x] = s[t + blockDim.x];
}
