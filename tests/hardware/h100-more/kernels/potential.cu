// The Coulomb potential on a slice, with the atoms in constant memory.
// case 256x256-128atoms: --grid 16,16 --block 16,16 --arg 'grid[65536]=0' --arg side=256 --arg count=128 --arg 'atoms[1024]=1+9*rand(i)'
// case 512x512-40atoms: --grid 16,128 --block 32,4 --arg 'grid[262144]=0' --arg side=512 --arg count=40 --arg 'atoms[1024]=1+9*rand(i)'
__constant__ float atoms[1024];

__global__ void potential(float *grid, int side, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  float x = 0.04f * i, y = 0.04f * j, energy = 0;
  for (int a = 0; a < 4 * count; a += 4) {
    float dx = x - atoms[a], dy = y - atoms[a + 1], dz = atoms[a + 2];
    energy += atoms[a + 3] / sqrtf(dx * dx + dy * dy + dz * dz);
  }
  grid[j * side + i] += energy;
}
