// fill unsigned solutions: 0
#include <iostream>
constexpr int kSize = 7;
constexpr unsigned full(int n) { return n == 0 ? 0 : full(n - 1) << 1 | 1; }
constexpr unsigned kAll = full(kSize);
template <typename T, int Capacity> class Stack {
    T items[Capacity];
    int top = 0;
  public:
    __device__ void push(const T& item) { items[top++] = item; }
    __device__ T pop() { return items[--top]; }
    __device__ bool empty() const { return !top; }
};
struct Board { unsigned cols, left, right;
    __device__ unsigned open() const { return kAll & ~(cols | left | right); }
    __device__ Board with(unsigned bit) const { return {cols | bit, (left | bit) << 1, (right | bit) >> 1}; } };
__global__ void solve(unsigned* solutions) {
    Board start = Board{}.with(1u << threadIdx.x);
    if (!(start.open() & 1u << threadIdx.y)) return;
    Stack<Board, 32> stack;
    stack.push(start.with(1u << threadIdx.y));
    while (!stack.empty()) {
        const Board board = stack.pop();
        if (board.cols == kAll) atomicAdd(&solutions[threadIdx.x], 1);
        for (unsigned open = board.open(); open != 0; open &= open - 1) stack.push(board.with(open & -open));
    }
}
int main() { unsigned* solutions; cudaMallocManaged(&solutions, kSize * sizeof(unsigned)); solve<<<1, dim3(kSize, kSize)>>>(solutions); cudaDeviceSynchronize(); }
