// Colours each pixel by the nearest of some sites.
// case 512-32: --grid 32,32 --block 16,16 --arg 'xs[32]=512*rand(i)' --arg 'ys[32]=512*rand(i+99)' --arg 'owner[262144]=0' --arg sites=32
// case 192-300: --grid 6,24 --block 32,8 --arg 'xs[300]=192*rand(i)' --arg 'ys[300]=192*rand(i+999)' --arg 'owner[36864]=0' --arg sites=300
__global__ void voronoi(const float *xs, const float *ys, int *owner, int sites) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, best = 0;
  float least = 1e30f;
  for (int s = 0; s < sites; s++) {
    float d = (xs[s] - x) * (xs[s] - x) + (ys[s] - y) * (ys[s] - y);
    if (d < least) least = d, best = s;
  }
  owner[y * gridDim.x * blockDim.x + x] = best;
}
