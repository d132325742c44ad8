// Shifts the letters of a text.
// case 4m: --grid 16384 --block 256 --arg 'text[4194304]=32+hash(i)%95' --arg shift=3 --arg n=4194304
// case 6m-strided: --grid 660 --block 384 --arg 'text[6291456]=32+hash(i)%95' --arg shift=13 --arg n=6291456
__global__ void encrypt(unsigned char *text, int shift, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    unsigned char c = text[i];
    if (c >= 'a' && c <= 'z') text[i] = 'a' + (c - 'a' + shift) % 26;
    else if (c >= 'A' && c <= 'Z') text[i] = 'A' + (c - 'A' + shift) % 26;
  }
}
