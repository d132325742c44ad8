// fill float atoms: rand(i) * 8 + 0.05f
// fill float energy: 0
#define COARSEN_FACTOR 4
#define BLOCKSIZEX 8
#define UNROLLED(k) { float dx = x + k * spacing * BLOCKSIZEX - atoms[n]; e##k += charge * rsqrtf(dx * dx + rest); }
__global__ void potential(float *energy, dim3 grid, float spacing, float z, const float *atoms, int count) {
  unsigned int i = __umul24(blockIdx.x, blockDim.x) * COARSEN_FACTOR + threadIdx.x, j = __umul24(blockIdx.y, blockDim.y) + threadIdx.y;
  float x = spacing * (float) i, y = spacing * (float) j, e0 = 0.0f, e1 = 0.0f, e2 = 0.0f, e3 = 0.0f;
  for (int n = 0; n < count * 4; n += 4) {
    float dy = y - atoms[n + 1], dz = z - atoms[n + 2], rest = dy*dy + dz*dz, charge = atoms[n + 3];
    UNROLLED(0) UNROLLED(1) UNROLLED(2) UNROLLED(3)
  }
  float *out = &energy[grid.x * j + i];
  out[0] += e0; out[1*BLOCKSIZEX] += e1; out[2*BLOCKSIZEX] += e2; out[3*BLOCKSIZEX] += e3;
}
int main() { dim3 volume(32, 16, 1); float *energy, *atoms; cudaMalloc((void**)&energy, sizeof(float) * volume.x * volume.y); cudaMalloc((void**)&atoms, 25 * 16);
  dim3 Bsz, Gsz; Bsz.x = BLOCKSIZEX; Bsz.y = 8; Bsz.z = 1; Gsz.x = volume.x / (Bsz.x * COARSEN_FACTOR); Gsz.y = volume.y / Bsz.y; Gsz.z = 1;
  potential<<<Gsz, Bsz, 0>>>(energy, volume, 0.25f, -1.f, atoms, 25); }
