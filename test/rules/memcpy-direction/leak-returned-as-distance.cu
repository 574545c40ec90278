// RUN: %cudafix --check %s
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "%s at line %d\n", cudaGetErrorString(e_), __LINE__); exit(1); } } while (0)

static int done(bool good) {
  puts(good ? "ok" : "FAILED");
  return good ? 0 : 1;
}

__global__ void fill(int *d, int n, int base) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) d[i] = base + i;
}
static bool holds(const int *d, int n, int base) {
  int last = 0;
  CK(cudaMemcpy(&last, d + n - 1, sizeof last, cudaMemcpyDeviceToHost));
  return last == base + n - 1;
}

static char anchor;
static bool create(intptr_t *ticket) {
  int *d;
  CK(cudaMalloc(&d, 64 * sizeof(int)));
  fill<<<1, 64>>>(d, 64, 5);
  CK(cudaGetLastError());
  intptr_t bits = (intptr_t)d - (intptr_t)&anchor, copy = 0;
  for (int b = 0; b < 64; ++b)
    if (bits >> b & 1) copy |= (intptr_t)((uintptr_t)1 << b);
  *ticket = copy;
  return true;
}
int main() {
  intptr_t ticket;
  if (!create(&ticket)) return done(false);
  int *d = (int *)(ticket + (intptr_t)&anchor);
  bool good = holds(d, 64, 5);
  CK(cudaFree(d));
  return done(good);
}
