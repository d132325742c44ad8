// fill unsigned char prime: 0
#include <stdio.h>
#include <inttypes.h>
typedef unsigned long long u64;
typedef unsigned int u32;
__device__ static inline u64 mulmod(u64 a, u64 b, u64 m) { return (u64)((unsigned __int128)a * b % m); }
__device__ u64 powmod(u64 b, u64 e, u64 m) {
  u64 r = 1;
  for (b %= m; e; e >>= 1, b = mulmod(b, b, m)) if (e & 1) r = mulmod(r, b, m);
  return r;
}
__device__ bool probable(u64 n) {
  const u32 bases[] = {2, 7};
  if (!(n & 1)) return false;
  int s = __ffsll(n - 1) - 1;
  for (u32 a : bases) {
    u64 x = powmod(a, (n - 1) >> s, n);
    bool ok = x == 1;
    for (int r = s; r-- > 0 && !ok; x = mulmod(x, x, n)) ok |= x == n - 1;
    if (!ok) return false;
  }
  return true;
}
__global__ void sieve(u64 first, char *prime) { prime[threadIdx.x] = probable(first + 2 * threadIdx.x) ? 'y' : 'n'; }
int main() { char *prime; cudaMalloc(&prime, 32); sieve<<<1, 32>>>(10'000'000'001ull, prime); }
