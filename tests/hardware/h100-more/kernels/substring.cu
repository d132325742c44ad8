// Marks where a pattern occurs in a text of four letters.
// case 2m: --grid 8192 --block 256 --arg 'text[2097216]=hash(i)&3' --arg 'pattern[8]=i&3' --arg 'found[2097152]=0' --arg length=8
// case 256k: --grid 256 --block 1024 --arg 'text[262208]=hash(i)&1' --arg 'pattern[20]=i&1' --arg 'found[262144]=0' --arg length=20
__global__ void search(const char *text, const char *pattern, int *found, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, k = 0;
  while (k < length && text[i + k] == pattern[k]) k++;
  found[i] = k == length;
}
