// Finds, for each 256-bit code, the nearest of a few queries.
// case 256k-16: --grid 1024 --block 256 --arg 'codes[2097152]=hash(i)' --arg 'queries[128]=hash(i+77777777)' --arg 'nearest[262144]=0' --arg count=16
// case 16k-100: --grid 128 --block 128 --arg 'codes[131072]=hash(i)' --arg 'queries[800]=hash(i+77777777)' --arg 'nearest[16384]=0' --arg count=100
__global__ void match(const unsigned *codes, const unsigned *queries, int *nearest, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, least = 257, which = 0;
  unsigned own[8];
  for (int w = 0; w < 8; w++) own[w] = codes[8 * i + w];
  for (int q = 0; q < count; q++) {
    int bits = 0;
    for (int w = 0; w < 8; w++) bits += __popc(own[w] ^ queries[8 * q + w]);
    if (bits < least) least = bits, which = q;
  }
  nearest[i] = which;
}
