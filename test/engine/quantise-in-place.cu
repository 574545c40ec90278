// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// A kernel packs n floats into the first n bytes of their own buffer, which are copied into a void buffer.
#include <cstdio>
#include <cstdlib>
#define CK(call)                                                               \
  do {                                                                         \
    cudaError_t e_ = (call);                                                   \
    if (e_ != cudaSuccess) {                                                   \
      fprintf(stderr, "%s\n", cudaGetErrorString(e_));                         \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)
__global__ void fill(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] = i;
}
__global__ void pack(float *v, int n) {
  int i = threadIdx.x;
  float x = v[i];
  __syncthreads();
  ((unsigned char *)v)[i] = (unsigned char)x;
}
void download(void *out, float *d, int n) {
  CK(cudaMemcpy(out, d, n, cudaMemcpyDeviceToHost));
}
int main() {
  int n = 256;
  float *d;
  CK(cudaMalloc(&d, n * sizeof(float)));
  fill<<<1, n>>>(d, n);
  CK(cudaGetLastError());
  pack<<<1, n>>>(d, n);
  CK(cudaGetLastError());
  void *file = malloc(n);
  download(file, d, n);
  if (((unsigned char *)file)[200] != 200)
    return 1;
  free(file);
  CK(cudaFree(d));
  puts("ok");
}
