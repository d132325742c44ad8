// Blocks in which only `busy` warps work: when the slots of the others come free for new blocks.
// case one-of-32: --grid 2112 --block 1024 --arg busy=1 --arg rounds=256 --arg a=0.5 --arg 'out[1]=0'
// case all-of-32: --grid 2112 --block 1024 --arg busy=32 --arg rounds=64 --arg a=0.5 --arg 'out[1]=0'
// case one-of-8: --grid 8448 --block 256 --arg busy=1 --arg rounds=512 --arg a=0.5 --arg 'out[1]=0'
__global__ void turnaround(int busy, int rounds, float a, float *out) {
  if (threadIdx.x / 32 >= busy) return;
  float v = threadIdx.x;
  for (int k = 0; k < rounds; k++) v = v * a + 1;
  if (v < 0) *out = v;
}
