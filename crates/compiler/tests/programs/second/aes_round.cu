// fill unsigned char blocks: hash(i)
#include <stdint.h>
typedef uint8_t state_t[4][4];
typedef union { uint4 whole; uint32_t words[4]; state_t bytes; } Block;
__device__ uint8_t xtime(uint8_t x) { return ((x<<1) ^ (((x>>7) & 1) * 0x1b)); }
static __device__ void ShiftRows(state_t* state) {
  for (uint8_t r = 1; r < 4; ++r) for (uint8_t n = 0; n < r; ++n) {
    uint8_t temp = (*state)[0][r];
    (*state)[0][r] = (*state)[1][r]; (*state)[1][r] = (*state)[2][r]; (*state)[2][r] = (*state)[3][r]; (*state)[3][r] = temp;
  }
}
static __device__ void MixColumns(state_t state) {
  for (uint8_t i = 0; i < 4; ++i) {
    uint8_t *c = state[i], t = c[0], all = c[0] ^ c[1] ^ c[2] ^ c[3];
    c[0] ^= xtime(c[0] ^ c[1]) ^ all; c[1] ^= xtime(c[1] ^ c[2]) ^ all; c[2] ^= xtime(c[2] ^ c[3]) ^ all; c[3] ^= xtime(c[3] ^ t) ^ all;
  }
}
__global__ void encrypt(uint8_t* blocks, int rounds) {
  __shared__ uint8_t sbox[256];
  for (int k = threadIdx.x; k < 256; k += blockDim.x) sbox[k] = (uint8_t)(k * 167 + 0143);
  __syncthreads();
  Block b;
  b.whole = reinterpret_cast<uint4*>(blocks)[threadIdx.x];
  while (rounds--) {
    for (auto& column : b.bytes) for (auto& byte : column) byte = sbox[byte];
    ShiftRows(&b.bytes); MixColumns(b.bytes);
    for (int w = 0; w < 4; w++) b.words[w] ^= __byte_perm(0x2b7e1516 + rounds, w, 0x0143);
  }
  reinterpret_cast<uint4*>(blocks)[threadIdx.x] = b.whole;
}
int main() { uint8_t* blocks; cudaMalloc(&blocks, 64 * 16); encrypt<<<1, 64>>>(blocks, 3); }
