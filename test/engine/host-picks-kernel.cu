// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The host picks the unguarded kernel only when the grid fits the count exactly.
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
template <bool Guard> __global__ void one(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (!Guard || i < n)
    v[i] = 1;
}
int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1000, blocks = (n + 255) / 256;
  float *v;
  CK(cudaMallocManaged(&v, n * sizeof(float)));
  if (blocks * 256 == n)
    one<false><<<blocks, 256>>>(v, n);
  else
    one<true><<<blocks, 256>>>(v, n);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  if (v[n - 1] != 1)
    return 1;
  CK(cudaFree(v));
  puts("ok");
}
