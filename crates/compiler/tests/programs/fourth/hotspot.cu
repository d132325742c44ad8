// fill float power: rand(i) * 0.01f
// fill float src: 320 + rand(i + 2000) * 10
// fill float dst: 0
#include <stdio.h>
#define BLOCK_SIZE 16
#define EXPAND_RATE 2// one pass widens the base by two
#define IN_RANGE(x, min, max)   ((x)>=(min) && (x)<=(max))
#define CLAMP_RANGE(x, min, max) x = (x<(min)) ? min : ((x>(max)) ? max : x )
float t_chip = 0.0005;
float chip_height = 0.016;
__global__ void temperature(int iteration, float *power, float *src, float *dst, int cols, int rows, float Cap, float Rx) {
        __shared__ float now[BLOCK_SIZE][BLOCK_SIZE], next[BLOCK_SIZE][BLOCK_SIZE];
	float amb_temp = 80.0;
	int tx=threadIdx.x, ty=threadIdx.y, small = BLOCK_SIZE-iteration*EXPAND_RATE;
        int blkY = small*blockIdx.y-iteration, blkX = small*blockIdx.x-iteration, y = blkY+ty, x = blkX+tx, index = cols*y+x;
	bool inside = IN_RANGE(y, 0, rows-1) && IN_RANGE(x, 0, cols-1), computed = false;
	if (inside) now[ty][tx] = src[index];
	__syncthreads();
        int N = ty-1, S = ty+1, W = tx-1, E = tx+1;
        CLAMP_RANGE(N, -blkY, rows-1-blkY); CLAMP_RANGE(S, -blkY, rows-1-blkY); CLAMP_RANGE(W, -blkX, cols-1-blkX); CLAMP_RANGE(E, -blkX, cols-1-blkX);
        for (int i=0; i<iteration ; i++){
            computed = inside && IN_RANGE(tx, i+1, BLOCK_SIZE-i-2) &&  \
                  IN_RANGE(ty, i+1, BLOCK_SIZE-i-2);
            if (computed) next[ty][tx] = now[ty][tx] + (power[index] + (now[S][tx] + now[N][tx] + now[ty][E] + now[ty][W] - 4.0*now[ty][tx]) / Rx + (amb_temp - now[ty][tx]) * 1e-3) / Cap;
            __syncthreads();
            if(i==iteration-1) break;
            if(computed) now[ty][tx]= next[ty][tx];
            __syncthreads();
        }
      if (computed) dst[index]= next[ty][tx];
}
int main() { float *power, *src, *dst; int size = 20 * 20, small = BLOCK_SIZE - 2 * EXPAND_RATE, blocks = 20/small+((20%small==0)?0:1);
  cudaMalloc((void**)&power, sizeof(float)*size); cudaMalloc((void**)&src, sizeof(float)*size); cudaMalloc((void**)&dst, sizeof(float)*size);
  temperature<<<dim3(blocks, blocks), dim3(BLOCK_SIZE, BLOCK_SIZE)>>>(2, power, src, dst, 20, 20, 1.75e4 * t_chip * chip_height * 20, 4); }
