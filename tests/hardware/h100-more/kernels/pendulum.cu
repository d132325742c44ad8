// Integrates many pendulums with the midpoint rule.
// case 64k: --grid 256 --block 256 --arg 'angle[65536]=rand(i)' --arg 'speed[65536]=0' --arg dt=0.01 --arg steps=40
// case 4k-long: --grid 64 --block 64 --arg 'angle[4096]=rand(i)' --arg 'speed[4096]=0' --arg dt=0.01 --arg steps=200
__global__ void swing(float *angle, float *speed, float dt, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float a = angle[i], w = speed[i];
  for (int s = 0; s < steps; s++) {
    float midA = a + 0.5f * dt * w, midW = w - 0.5f * dt * sinf(a);
    a += dt * midW;
    w -= dt * sinf(midA);
  }
  angle[i] = a;
  speed[i] = w;
}
