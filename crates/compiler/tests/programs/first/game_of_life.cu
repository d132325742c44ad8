// fill bool current: hash(i) % 3 == 0
// fill bool next: 0
#include <vector>
#include <iostream>
using namespace std;
const int W = 37, H = 21;
enum class Cell : unsigned char { Dead, Alive };
__device__ int wrap(int v, int n) { return (v % n + n) % n; }
__global__ void step(const bool* current, bool* next)
{
	const int x = blockIdx.x * blockDim.x + threadIdx.x;
	const int y = blockIdx.y * blockDim.y + threadIdx.y;
	if (x >= W or y >= H) return;
	const int around[8][2] = { {-1,-1}, {-1,0}, {-1,1}, {0,-1}, {0,1}, {1,-1}, {1,0}, {1,1} };
	int alive = 0;
	for (const auto& d : around) alive += current[wrap(y + d[1], H) * W + wrap(x + d[0], W)];
	Cell c = static_cast<Cell>(current[y * W + x]);
	switch (alive) {
	case 2: break;
	case 3: c = Cell::Alive; break;
	default: c = Cell::Dead;
	}
	next[y * W + x] = c == Cell::Alive;
}
int main()
{
	vector<char> board(W * H);
	bool *d_current, *d_next;
	cudaMalloc(&d_current, board.size());
	cudaMalloc(&d_next, board.size());
	dim3 threads(16, 16);
	dim3 blocks(ceil(W / 16.0), ceil((float)H / threads.y));
	step << <blocks, threads >> > (d_current, d_next);
	cout << "done" << endl;
}
