// Mixes pairs of words in rounds of shifts and adds.
// case 512k: --grid 2048 --block 256 --arg 'data[524288]=hash(i)' --arg key=123456789 --arg rounds=32
// case 8k: --grid 64 --block 128 --arg 'data[8192]=hash(i)' --arg key=123456789 --arg rounds=500
__global__ void mix(uint2 *data, unsigned key, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  uint2 v = data[i];
  unsigned sum = 0;
  for (int r = 0; r < rounds; r++) {
    sum += 0x9e3779b9;
    v.x += ((v.y << 4) + key) ^ (v.y + sum) ^ (v.y >> 5);
    v.y += (v.x << 4) ^ (v.x + sum) ^ ((v.x >> 5) + key);
  }
  data[i] = v;
}
