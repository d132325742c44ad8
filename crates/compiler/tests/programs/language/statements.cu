// fill int out: 0
#define PUT(...) *out++ = (__VA_ARGS__)
#define GLUE(a, b) a##b
#define EXPANDED(a, b) GLUE(a, b)
#define TEXT(x) #x
#define FIRST(a, ...) a
#define COUNT(...) COUNT_(__VA_ARGS__, 3, 2, 1)
#define COUNT_(a, b, c, n, ...) n
#define self (self + 1)
#define LIST(X) X(red, 1) X(green, 2) X(blue, 4)
#define DECLARE(name, value) name = value,
#define TWO 2
#if defined TWO && TWO * 3 > 5 && !defined(THREE) && UNKNOWN == 0
#  define CHOSEN 1
#elif 1 / 0
#  error never
#endif
#ifdef __CUDA_ARCH__
#define WHERE 1
#else
#define WHERE 2
#endif
enum { LIST(DECLARE) };
__device__ int calls() { static int count = 10; return count++; }
__device__ int find(const int* a, int n, int key) { for (int i = 0; i < n; i++) if (a[i] == key) return i; return -1; }
__global__ void statements(int* out, int one) {
  int GLUE(x, 1) = 5, x2 = 6; PUT(x1 + EXPANDED(x, TWO)); PUT(sizeof(TEXT(a  +  "b"))); PUT(FIRST(3, 4, 5) + COUNT(a, b)); PUT(blue + CHOSEN + WHERE); PUT(__LINE__);
#undef TWO
  int TWO = 9; PUT(TWO);
  for (int k = 0; k < 6 * one; k++) {
    int s = 0;
    switch (k) { case 0: s += 1; case 1: s += 10; break; default: s += 100; case 4: { s += 1000; if (k == 3) continue; } }
    PUT(s);
  }
  int n = 7 * one, sum = 0, passes = (n + 3) / 4;
  switch (n % 4) { case 0: do { sum++; case 3: sum++; case 2: sum++; case 1: sum++; } while (--passes > 0); }
  PUT(sum);
  do { if (++n % 2) continue; if (n > 11) break; sum += n; } while (n < 20); PUT(sum);
  for (int i = 0; i < 5; i++) for (int j = 0; j < 5; j++) if (i * j == 6 * one) { PUT(i * 10 + j); goto found; }
  PUT(-1);
found:
  n = 0;
again:
  if (++n < 4 * one) goto again;
  PUT(n);
  if (one) if (!one) PUT(1); else PUT(2);
  { int one = 5; { int one = 6; PUT(one); } PUT(one); }
  while (int left = 9 - n) n += left > 0; PUT(n);
  switch (int twice = 2 * one; twice) { case 2: PUT(twice); }
  for (;;) if (n-- < 3) break; PUT(n);
  int grid[2][3] = {{1, 2, 3}, {4}}; sum = 0; for (auto& row : grid) for (int cell : row) sum = sum * 2 + cell; PUT(sum);
  for (int k : {3, 1, 4}) sum += k; PUT(sum); PUT(find(grid[0], 3, 3 * one)); calls(); PUT(calls());
  _Pragma("unroll 2") for (volatile int k = 0; k < 3; k = k + 1) sum++;
  PUT(sum);
}
int main() { int* out; cudaMalloc(&out, 32 * 4); statements<<<1, 1>>>(out, 1); }
