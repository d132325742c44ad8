// One relaxation step of Floyd and Warshall.
// case 1536: --grid 48,192 --block 32,8 --arg 'dist[2359296]=hash(i)%1000' --arg n=1536 --arg k=700
// case 400: --grid 25,25 --block 16,16 --arg 'dist[160000]=hash(i)%1000' --arg n=400 --arg k=13
__global__ void relax(int *dist, int n, int k) {
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) {
    int through = dist[i * n + k] + dist[k * n + j];
    if (through < dist[i * n + j]) dist[i * n + j] = through;
  }
}
