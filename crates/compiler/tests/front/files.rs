//! Whole files: the host code, and the choice of a kernel.

use warpscope_compiler::Options;
use warpscope_model::Dim3;

use crate::support::{card, compiled, run};

const SAXPY: &str = "
// fill float x: i
// fill float y: 1
#include <stdio.h>
__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}
int main() {
  int n = 1000, block = 256;
  float *x, *y;
  cudaMalloc(&x, n * sizeof(float));
  cudaMallocHost(&y, n * sizeof(float));
  saxpy<<<(n + block - 1) / block, block>>>(n, 2.0f, x, y);
}";

#[test]
fn the_launch_comes_from_main() {
    let host = compiled(SAXPY).host;
    assert_eq!((host.grid, host.block), (Some(Dim3::new(4, 1, 1)), Some(Dim3::new(256, 1, 1))));
    assert!(host.grid_is_computed && host.reads_block_index);
    assert_eq!(host.arguments[0].guards, Some(0));
    assert_eq!((host.arguments[3].bytes, host.arguments[3].pinned), (Some(4000), true));
    let y = run(SAXPY, &Options::new(&card("h100"))).unwrap().contents("y", 997, 3).unwrap();
    assert_eq!(y, [1995.0, 1997.0, 1999.0]);
}
