// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The pool gives host memory.
#include <cstdio>
int main() {
  cudaMemPoolProps p = {};
  p.allocType = cudaMemAllocationTypePinned;
  p.location.type = cudaMemLocationTypeHost;
  cudaMemPool_t pool; (void)cudaMemPoolCreate(&pool, &p);
  float *h, *d;
  (void)cudaMallocAsync(&h, 64 * sizeof(float), pool, 0);
  (void)cudaMalloc(&d, 64 * sizeof(float));
  (void)cudaStreamSynchronize(0);
  h[0] = 1;
  (void)cudaMemcpy(d, h, 64 * sizeof(float), cudaMemcpyHostToDevice);
}
