// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// Whole blocks go to one kernel and the remainder, found by subtraction, to another.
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
__global__ void body(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] += 1;
}
__global__ void tail(float *v, int first) { v[first + threadIdx.x] += 1; }
int main() {
  int n = 1000;
  float *v;
  CK(cudaMallocManaged(&v, n * sizeof(float)));
  for (int i = 0; i < n; ++i)
    v[i] = 0;
  body<<<n / 256, 256>>>(v, n);
  CK(cudaGetLastError());
  int done = n / 256 * 256;
  if (done < n) {
    tail<<<1, n - done>>>(v, done);
    CK(cudaGetLastError());
  }
  CK(cudaDeviceSynchronize());
  for (int i = 0; i < n; ++i)
    if (v[i] != 1)
      return 1;
  CK(cudaFree(v));
  puts("ok");
}
