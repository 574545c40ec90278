// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// 128 blocks each take one slice of at most 1024 elements and write one sum.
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
__global__ void sums(const int *v, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    atomicAdd(&out[blockIdx.x], v[i]);
}
int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1280;
  if (n > 128 * 1024)
    return 2;
  int *v, *out;
  CK(cudaMallocManaged(&v, n * sizeof(int)));
  CK(cudaMallocManaged(&out, 128 * sizeof(int)));
  for (int i = 0; i < n; ++i)
    v[i] = 1;
  for (int i = 0; i < 128; ++i)
    out[i] = 0;
  sums<<<128, (n + 127) / 128>>>(v, out, n);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  if (out[0] != (n + 127) / 128)
    return 1;
  CK(cudaFree(v));
  CK(cudaFree(out));
  puts("ok");
}
