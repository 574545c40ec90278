// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The host returns early for the flag under which the kernel would overrun.
#include <cstdio>
#include <cstdlib>
__global__ void fill(float *v, int n, bool edges) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (edges) { if (i <= n) v[i] = 1; }
  else if (i < n) v[i] = 1;
}
void cells(int n, bool edges) {
  if (edges) return;
  float *d;
  cudaMalloc(&d, n * sizeof(float));
  fill<<<n / 256 + 1, 256>>>(d, n, edges);
  cudaFree(d);
}
void posts(float *d, int n) { fill<<<n / 256 + 1, 256>>>(d, n, true); }
