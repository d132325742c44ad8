// The source of the listings here. They were made with ptxas, cuobjdump and nvdisasm 12.9; that in Compiler Explorer's
// form is nvdisasm's with the names demangled and without addresses or directives.
__device__ __noinline__ float twice(float x, float y) { return x + y + y; }

__global__ void scale(int n, float *x) {
#pragma unroll 1
  for (int i = threadIdx.x; i < n; i += blockDim.x) x[i] = twice(x[i], 3);
}

__global__ void fill(double *x) { x[threadIdx.x] = threadIdx.x * 0.1; }
