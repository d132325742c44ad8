// Multiplies many 4 x 4 matrices by vectors, a thread for each.
// case 256k: --grid 1024 --block 256 --arg 'm[4194304]=rand(i)' --arg 'v[262144]=rand(i+5)' --arg 'out[262144]=0'
// case 32k: --grid 512 --block 64 --arg 'm[524288]=rand(i)' --arg 'v[32768]=rand(i+5)' --arg 'out[32768]=0'
__global__ void transform(const float *m, const float4 *v, float4 *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 p = v[i];
  float r[4];
  for (int k = 0; k < 4; k++) {
    const float *row = m + 16 * i + 4 * k;
    r[k] = row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3] * p.w;
  }
  out[i] = make_float4(r[0], r[1], r[2], r[3]);
}
