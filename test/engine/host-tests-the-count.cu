// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The launch happens only for a count that fills its blocks.
#include <cstdio>
#include <cstdlib>
__global__ void g(float *v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; v[i] = 0; }
int main(int c, char **v) { int n = atoi(v[1]); float *d; cudaMalloc(&d, n * sizeof(float)); if (n == 1024) g<<<(n + 255) / 256, 256>>>(d, n); }
