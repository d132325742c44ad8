// One level of a breadth-first search, a thread for each vertex, on a graph of constant degree.
// case 512k-near: --grid 2048 --block 256 --arg 'edges[3145728]=(i/6+hash(i)%2000)&524287' --arg 'level[524288]=hash(i)%4==0?1:-1' --arg 'next[524288]=0' --arg degree=6 --arg n=524288
// case 128k-far: --grid 1024 --block 128 --arg 'edges[1572864]=hash(i)&131071' --arg 'level[131072]=hash(i)%8==0?1:-1' --arg 'next[131072]=0' --arg degree=12 --arg n=131072
__global__ void expand(const int *edges, const int *level, int *next, int degree, int n) {
  int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v < n && level[v] == 1)
    for (int e = v * degree; e < (v + 1) * degree; e++)
      if (level[edges[e]] < 0) next[edges[e]] = 1;
}
