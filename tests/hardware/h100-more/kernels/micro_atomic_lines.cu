// Integer atomics on whole lines of a small table: how addresses spread over the slices of L2.
// case lines1: --grid 2048 --block 256 --arg mask=31 --arg 'table[8192]=0'
// case lines8: --grid 2048 --block 256 --arg mask=255 --arg 'table[8192]=0'
// case lines64: --grid 8192 --block 256 --arg mask=2047 --arg 'table[8192]=0'
// case one-word: --grid 256 --block 256 --arg mask=0 --arg 'table[8192]=0'
__global__ void lines(unsigned mask, unsigned *table) {
  atomicAdd(&table[(blockIdx.x * blockDim.x + threadIdx.x) & mask], threadIdx.x);
}
