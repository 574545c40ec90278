// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// Every way out of the loop passes the wait.
#include <cstdio>
#include <cstdlib>
__global__ void step(int *x) { *x += 1; }
int main() { int *x; cudaMallocManaged(&x, sizeof(int)); *x = 0;
 while (true) { cudaDeviceSynchronize(); if (*x > 9) break; step<<<1, 1>>>(x); }
 printf("%d", *x); }
