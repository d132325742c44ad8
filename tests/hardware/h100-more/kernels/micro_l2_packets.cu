// Loads or stores that stay in L2, in groups of neighbouring lanes: what a request costs by its sectors and gaps.
// case load-lines: --grid 132 --block 1024 --arg rounds=128 --arg group=32 --arg store=0 --arg 'data[1048576]=1' --arg 'out[135168]=0'
// case load-words: --grid 132 --block 1024 --arg rounds=32 --arg group=1 --arg store=0 --arg 'data[1048576]=1' --arg 'out[135168]=0'
// case store-lines: --grid 132 --block 1024 --arg rounds=128 --arg group=32 --arg store=1 --arg 'data[1048576]=1' --arg 'out[135168]=0'
// case store-sectors: --grid 132 --block 1024 --arg rounds=128 --arg group=8 --arg store=1 --arg 'data[1048576]=1' --arg 'out[135168]=0'
// case store-words: --grid 132 --block 1024 --arg rounds=16 --arg group=1 --arg store=1 --arg 'data[1048576]=1' --arg 'out[135168]=0'
// case store-words-one-sm: --grid 1 --block 1024 --arg rounds=16 --arg group=1 --arg store=1 --arg 'data[1048576]=1' --arg 'out[135168]=0'
__global__ void packets(int rounds, int group, int store, float *data, float *out) {
  unsigned me = blockIdx.x * blockDim.x + threadIdx.x, state = me / group * 2654435761u + 1, within = me % group;
  float total = 0;
  for (int r = 0; r < rounds; r++) {
    state = state * 1664525 + 1013904223;
    unsigned at = (state >> 12 & ~(group - 1)) + within;
    if (store) data[at] = 1;
    else total += data[at];
  }
  out[me] = total;
}
