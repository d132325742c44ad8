// fill double a: -rand(i)
// fill double b: 3 + rand(i + 100)
// fill double c: -rand(i + 900)
// fill double d: rand(i + 1700)
#include <stdio.h>
#include <sys/time.h>
#ifndef REAL
#  define REAL double
#endif
double seconds() { struct timeval tp; gettimeofday(&tp, NULL); return ((double)tp.tv_sec + (double)tp.tv_usec * 1.e-6); }
extern __shared__ char pool[];
__global__ void reduceCyclic(REAL *a, REAL *b, REAL *c, REAL *d, int n)
{
  REAL *sa = (REAL *) pool, *sc = (REAL *) &sa[n], *sd = sc + n;
  int t = threadIdx.x, g = t + blockIdx.x*n;
  REAL r = 1.0 / b[g], aa = a[g]*r*(t > 0), cc = c[g]*r*(t < n-1), dd = d[g]*r;
  for (int s = 1; s < n; s += s) {
    sa[t] = aa; sc[t] = cc; sd[t] = dd;
    __syncthreads();
    REAL bb = 1.0L;
    if (t-s >= 0) { bb -= aa*sc[t-s]; dd -= aa*sd[t-s]; aa = -aa*sa[t-s]; }
    if (t+s <  n) { bb -= cc*sa[t+s]; dd -= cc*sd[t+s]; cc = -cc*sc[t+s]; }
    __syncthreads();
    bb = __drcp_rn(bb); aa *= bb; cc *= bb; dd *= bb;
  }
  d[g] = dd;
}
int main(int argc, const char **argv) {
  int n = 64, systems = 2;
  if (argc > 1) sscanf(argv[1], "%d", &n);
  REAL *a, *b, *c, *d;
  cudaMalloc((void **)&a, sizeof(REAL)*n*systems); cudaMalloc((void **)&b, sizeof(REAL)*n*systems);
  cudaMalloc((void **)&c, sizeof(REAL)*n*systems); cudaMalloc((void **)&d, sizeof(REAL)*n*systems);
  double start = seconds();
  reduceCyclic<<<systems, n, 3*n*sizeof(REAL)>>>(a, b, c, d, n);
}
