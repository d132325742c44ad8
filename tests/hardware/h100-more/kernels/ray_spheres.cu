// Shades each pixel by the nearest of some spheres that it looks at.
// case 768x768-20: --grid 48,48 --block 16,16 --arg 'spheres[20]=rand(i)' --arg 'image[589824]=0' --arg size=768 --arg count=20
// case 256x256-100: --grid 32,32 --block 8,8 --arg 'spheres[100]=rand(i)' --arg 'image[65536]=0' --arg size=256 --arg count=100
__global__ void trace(const float4 *spheres, float *image, int size, int count) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float nearest = -1, shade = 0;
  for (int s = 0; s < count; s++) {
    float4 ball = spheres[s];
    float dx = (float)x / size - ball.x, dy = (float)y / size - ball.y, radius = 0.2f * ball.w;
    if (dx * dx + dy * dy < radius * radius) {
      float dz = sqrtf(radius * radius - dx * dx - dy * dy);
      if (dz + ball.z > nearest) nearest = dz + ball.z, shade = dz / radius;
    }
  }
  image[y * size + x] = shade;
}
