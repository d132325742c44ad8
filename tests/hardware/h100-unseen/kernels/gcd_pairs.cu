// Euclid's algorithm on many pairs.
// case 256k: --grid 1024 --block 256 --arg 'a[262144]=1+hash(i)%100000' --arg 'b[262144]=1+hash(i+999999)%100000'
// case 12k: --grid 192 --block 64 --arg 'a[12288]=1+(hash(i)>>2)' --arg 'b[12288]=1+(hash(i+999999)>>2)'
__global__ void euclid(unsigned *a, const unsigned *b) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = a[i], y = b[i];
  while (y != 0) {
    unsigned rest = x % y;
    x = y, y = rest;
  }
  a[i] = x;
}
