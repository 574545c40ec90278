// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The largest size of a sweep is skipped by a test against free memory made in 64 bits.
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
int main() {
  size_t freeBytes, total;
  CK(cudaMemGetInfo(&freeBytes, &total));
  const int side = 65536;
  size_t cap = freeBytes < (1u << 30) ? freeBytes : (1u << 30);
  int edge = side;
  if ((size_t)side * side <= cap) {
    char *p;
    CK(cudaMalloc(&p, edge * edge));
    CK(cudaFree(p));
  }
  puts("ok");
}
