// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The pointer is null wherever the host would dereference it.
#include <cstdio>
#include <cstdlib>
int main(int c, char **v) { int n = atoi(v[1]); float *d, *h = (float *)malloc(8 * n * sizeof(float)); int k = atoi(v[2]);
 int big = c > 3; float *p = nullptr; 
 if (big) cudaMalloc(&p, n * sizeof(float));
 if (!big) { if (p) p[0] = 1; } }
