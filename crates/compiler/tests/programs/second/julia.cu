// fill unsigned char ptr: 0
#define DIM 24
struct cuComplex {
    float r; float i;
    __device__ cuComplex( float a, float b ) : r(a), i(b)  {}
    __device__ float magnitude2( void ) { return r * r + i * i; }
    __device__ cuComplex operator*(const cuComplex& a) { return cuComplex(r*a.r - i*a.i, i*a.r + r*a.i); }
    __device__ cuComplex operator+(const cuComplex& a) { return cuComplex(r+a.r, i+a.i); }
};
__device__ int escape( int x, int y ) {
    const float scale = 1.5;
    cuComplex c(-0.8, 0.156), a(scale * (float)(DIM/2 - x)/(DIM/2), scale * (float)(DIM/2 - y)/(DIM/2));
    int i = 0;
    for (i=0; i<12; i++) { a = a * a + c; if (a.magnitude2() > 1000) break; }
    return i;
}
__global__ void kernel( unsigned char *ptr ) {
    int offset = blockIdx.x + blockIdx.y * gridDim.x;
    ptr[offset*4 + 0] = 20 * escape( blockIdx.x, blockIdx.y );
    ptr[offset*4 + 3] = 255;
}
struct Bitmap { int x, y; Bitmap(int w, int h) { x = w; y = h; } long image_size( void ) const { return x * y * 4; } };
int main( void ) {
    Bitmap bitmap( DIM, DIM );
    unsigned char *dev_ptr;
    cudaMalloc( (void**)&dev_ptr, bitmap.image_size() );
    dim3    grid(DIM,DIM);
    kernel<<<grid,1>>>( dev_ptr );
}
