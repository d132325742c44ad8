// Moves particles under gravity, and bounces them off the floor.
// case 1m: --grid 4096 --block 256 --arg 'place[1048576]=rand(i)' --arg 'speed[1048576]=rand(i+3)-0.5f' --arg dt=0.1
// case 100k: --grid 800 --block 128 --arg 'place[102400]=rand(i)' --arg 'speed[102400]=rand(i+3)-0.5f' --arg dt=0.1
__global__ void move(float4 *place, float4 *speed, float dt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 p = place[i], v = speed[i];
  v.y -= 9.81f * dt;
  p.x += v.x * dt, p.y += v.y * dt, p.z += v.z * dt;
  if (p.y < 0) p.y = -p.y, v.y *= -0.9f;
  place[i] = p, speed[i] = v;
}
