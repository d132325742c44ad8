// Copies one row of a table for each token.
// case 8192x256: --grid 8192 --block 128 --arg 'table[7680000]=rand(i)' --arg 'tokens[8192]=hash(i)%30000' --arg 'out[2097152]=0' --arg dim=256
// case 1024x1024: --grid 1024 --block 256 --arg 'table[1024000]=rand(i)' --arg 'tokens[1024]=hash(i)%1000' --arg 'out[1048576]=0' --arg dim=1024
__global__ void lookUp(const float *table, const int *tokens, float *out, int dim) {
  const float *row = table + (size_t)tokens[blockIdx.x] * dim;
  for (int j = threadIdx.x; j < dim; j += blockDim.x) out[(size_t)blockIdx.x * dim + j] = row[j];
}
