// Counts the steps for which each point stays near the origin.
// case 800x600: --grid 50,75 --block 16,8 --arg 'steps[480000]=0' --arg width=800 --arg height=600 --arg most=100
// case 256x256: --grid 8,8 --block 32,32 --arg 'steps[65536]=0' --arg width=256 --arg height=256 --arg most=300
__global__ void julia(int *steps, int width, int height, int most) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, k = 0;
  float re = 3.0f * x / width - 1.5f, im = 2.0f * y / height - 1;
  for (; k < most && re * re + im * im < 4; k++) {
    float next = re * re - im * im - 0.123f;
    im = 2 * re * im + 0.745f;
    re = next;
  }
  steps[y * width + x] = k;
}
