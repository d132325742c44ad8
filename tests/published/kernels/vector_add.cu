// INDEX is the type of the index. Where N is defined, it replaces the argument.
#ifndef INDEX
#define INDEX int
#endif
#ifndef N
#define N n
#endif

__global__ void add(const float *a, const float *b, float *c, int n) {
  INDEX i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) c[i] = a[i] + b[i];
}
