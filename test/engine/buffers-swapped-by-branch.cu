// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The host reads the buffer that the kernel was not given.
#include <cstdio>
#include <cstdlib>
__global__ void step(int *x) { *x += 1; }
int main(int c, char **) { int *a, *b; cudaMallocManaged(&a, sizeof(int)); cudaMallocManaged(&b, sizeof(int)); *a = *b = 0;
 int *out, *in; if (c > 1) { out = a; in = b; } else { out = b; in = a; }
 step<<<1, 1>>>(out); if (c > 1) printf("%d", *b); else printf("%d", *a); cudaDeviceSynchronize(); }
