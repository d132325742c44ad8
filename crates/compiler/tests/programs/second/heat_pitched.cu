// fill float u: rand(i)
// fill float next: 0
/* 热传导方程 — явная схема */
#include <stdio.h>
#define BX 8
#define BY 4
#define I3(i,j,k) ((i) + nx*((j) + ny*(k)))
#define SQ(x) ((x)*(x))
struct Grid { int nx, ny, nz; float dx; };
__global__ void diffuse(const float* __restrict__ u, float* __restrict__ next, struct Grid grid, size_t pitch, float dt)
{
    __shared__ float plane[BY+2][BX+2];
    const int &nx = grid.nx, &ny = grid.ny;
    const int i = blockIdx.x*BX + threadIdx.x, j = blockIdx.y*BY + threadIdx.y;
    const short tx = threadIdx.x + 1, ty = threadIdx.y + 1;
    float below = 0, here = u[I3(i,j,0)], above;
    for (int k = 0; k < grid.nz; k++, below = here, here = above) {
        above = k + 1 < grid.nz ? u[I3(i,j,k+1)] : 0;
        __syncthreads();
        plane[ty][tx] = here;
        if (tx == 1)  plane[ty][0]    = i > 0    ? u[I3(i-1,j,k)] : 0;
        if (tx == BX) plane[ty][BX+1] = i < nx-1 ? u[I3(i+1,j,k)] : 0;
        if (ty == 1)  plane[0][tx]    = j > 0    ? u[I3(i,j-1,k)] : 0;
        else if (ty == BY) plane[BY+1][tx] = j < ny-1 ? u[I3(i,j+1,k)] : 0;
        __syncthreads();
        float* row = (float*)((char*)next + (k*ny + j) * pitch);
        row[i] = here + dt / SQ(grid.dx) * (plane[ty][tx-1] + plane[ty][tx+1] + plane[ty-1][tx] + plane[ty+1][tx] + below + above - 6*here);
    }
}
int main()
{
    struct Grid grid = { .nx = 16, .ny = 8, .nz = 5, .dx = 0.5f };
    float *u, *next; size_t pitch = 32 * sizeof(float);
    cudaMalloc(&u, grid.nx*grid.ny*grid.nz*sizeof(float)); cudaMalloc(&next, pitch*grid.ny*grid.nz);
    dim3 block, blocks;
    block.x = BX; block.y = BY; blocks.x = grid.nx / BX; blocks.y = grid.ny / BY;
    diffuse<<<blocks, block>>>(u, next, grid, pitch, 0.02f);
}
