// fill int values: hash(i) % 1000 - 500
#include<stdio.h>
#include<cuda.h>
#define SIZE 100
__device__ void swap(int &a,int &b){a^=b;b^=a;a^=b;}
__global__ void oddeven(int*values,int n){
int id=threadIdx.x;__shared__ bool changed;
__shared__ int s[SIZE];
s[2*id]=values[2*id];s[2*id+1]=values[2*id+1];
do{
__syncthreads();
if(id==0)changed=false;
for(int phase=0;phase<=1;phase++){
__syncthreads();
int l=2*id+phase;
if(l+1<n&&s[l]>s[l+1]){swap(s[l],s[l+1]);changed=true;}
}
__syncthreads();
}while(changed);
values[2*id]=s[2*id],values[2*id+1]=s[2*id+1];}
int main(){int*d_values,h[SIZE],i;for(i=0;i<SIZE;i++)h[i]=i;
cudaMalloc((void**)&d_values,sizeof(h));
oddeven<<<1,SIZE/2>>>(d_values,SIZE);return h[0];}
