// One compare-and-swap step of a bitonic sort in global memory.
// case 2m-far: --grid 8192 --block 256 --arg 'keys[2097152]=hash(i)>>1' --arg apart=4096 --arg run=65536
// case 1m-near: --grid 2048 --block 512 --arg 'keys[1048576]=hash(i)>>1' --arg apart=2 --arg run=64
__global__ void step(int *keys, int apart, int run) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, other = i ^ apart;
  if (other < i) return;
  int a = keys[i], b = keys[other];
  if ((a > b) == ((i & run) == 0)) keys[i] = b, keys[other] = a;
}
