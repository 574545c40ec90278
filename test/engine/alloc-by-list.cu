// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// Two buffers are allocated and filled in a loop over their addresses.
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#define CK(call)                                                               \
  do {                                                                         \
    cudaError_t e_ = (call);                                                   \
    if (e_ != cudaSuccess) {                                                   \
      fprintf(stderr, "%s\n", cudaGetErrorString(e_));                         \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)
int main() {
  const int n = 32;
  float h[n], r[n], *a = nullptr, *b = nullptr;
  for (float &x : h)
    x = 7;
  for (float **p : {&a, &b}) {
    CK(cudaMalloc(p, sizeof h));
    CK(cudaMemcpy(*p, h, sizeof h, cudaMemcpyHostToDevice));
  }
  CK(cudaMemcpy(r, a, n * sizeof(float), cudaMemcpyDeviceToHost));
  if (r[n - 1] != 7)
    return 1;
  CK(cudaFree(a));
  CK(cudaFree(b));
  puts("ok");
}
