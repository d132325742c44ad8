// Writes each value to the place that an index names.
// case 1m-stride: --grid 4096 --block 256 --arg 'in[1048576]=rand(i)' --arg 'place[1048576]=(i*1031)&1048575' --arg 'out[1048576]=0' --arg n=1048576
// case 2m-reversed: --grid 4096 --block 512 --arg 'in[2097152]=rand(i)' --arg 'place[2097152]=2097151-i' --arg 'out[2097152]=0' --arg n=2097152
__global__ void scatter(const float *in, const int *place, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[place[i]] = in[i];
}
