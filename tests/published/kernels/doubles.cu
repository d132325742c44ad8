__global__ void scale(int n, double factor, double *x) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) x[i] *= factor;
}

__global__ void partial_sums(int n, const double *x, double *sums) {
  int me = blockIdx.x * blockDim.x + threadIdx.x;
  double sum = 0;
  for (int i = me; i < n; i += gridDim.x * blockDim.x) sum += x[i];
  sums[me] = sum;
}

__global__ void add_one(int n, const double *in, double k, double *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] + k;
}

__global__ void add_three(int n, const double3 *in, double k, double3 *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    double3 value = in[i];
    out[i] = make_double3(value.x + k, value.y + k, value.z + k);
  }
}
