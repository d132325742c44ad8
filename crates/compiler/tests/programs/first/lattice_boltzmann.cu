// fill double f: 0.1 + 0.01 * rand(i)
// fill double g: 0
#include <cstdio>
typedef double real;
const unsigned int NX = 16, NY = 12, ndir = 9;
const double w0 = 4.0/9.0, ws = 1.0/9.0, wd = 1.0/36.0, nu = 1.0/6.0, tau = 3.0*nu + 0.5;
__device__ const real weight[ndir] = {w0, ws, ws, ws, ws, wd, wd, wd, wd};
static __constant__ int2 dir[] = {{0,0},{1,0},{0,1},{-1,0},{0,-1},{1,1},{-1,1},{-1,-1},{1,-1}};
__device__ __forceinline__ size_t at(unsigned int x, unsigned int y, unsigned int d) { return (NX*(NY*d + y) + x); }
__global__ void collide(real *f, real *g, bool save)
{
    unsigned int y = blockIdx.y, x = blockIdx.x*blockDim.x + threadIdx.x;
    real local[sizeof(dir) / sizeof(dir[0])], rho = 0., ux = 0., uy = 0.;
    for (int d = 0; d < ndir; ++d) {
        rho += local[d] = f[at((NX + x - dir[d].x) % NX, (NY + y - dir[d].y) % NY, d)];
        ux += local[d] * dir[d].x; uy += local[d] * dir[d].y;
    }
    ux /= rho; uy /= rho;
    auto equilibrium = [&](int d) -> real {
        real cu = 3 * (dir[d].x * ux + dir[d].y * uy);
        return weight[d] * rho * (1 + cu + 0.5 * cu * cu - 1.5 * (ux * ux + uy * uy));
    };
    if (save) for (int d = 0; d < ndir; ++d) g[at(x, y, d)] = local[d] - (local[d] - equilibrium(d)) / tau;
}
int main() {
    real *f, *g; const size_t bytes = sizeof(real)*NX*NY*ndir;
    cudaMalloc((void**)&f, bytes); cudaMalloc((void**)&g, bytes);
    dim3 grid(NX/16, NY, 1), threads(16, 1, 1);
    for (unsigned n = 0; n < 1; ++n) collide<<< grid, threads >>>(f, g, true);
}
