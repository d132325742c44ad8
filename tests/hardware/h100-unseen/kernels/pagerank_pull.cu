// One round of PageRank on a graph of constant degree, stored by columns.
// case 256k-8: --grid 1024 --block 256 --arg 'from[2097152]=(i+hash(i)%4096)&262143' --arg 'rank[262144]=1' --arg 'next[262144]=0' --arg degree=8 --arg n=262144
// case 32k-24: --grid 256 --block 128 --arg 'from[786432]=hash(i)&32767' --arg 'rank[32768]=1' --arg 'next[32768]=0' --arg degree=24 --arg n=32768
__global__ void pull(const int *from, const float *rank, float *next, int degree, int n) {
  int v = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int e = 0; e < degree; e++) sum += rank[from[e * n + v]];
  next[v] = 0.15f + 0.85f * sum / degree;
}
