#include <stdio.h>

template <int CHAINS> __global__ void adds(float start, float step) {
  float sum[CHAINS];
  for (int c = 0; c < CHAINS; c++) sum[c] = c ? start + c : start;
#pragma unroll
  for (int k = 0; k < 256; k++)
    for (int c = 0; c < CHAINS; c++) sum[c] += c ? step + c : step;
  for (int c = 0; c < CHAINS; c++)
    if (sum[c] == 0) printf("zero\n");
}
