// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// cudaMemcpy2D copies only the first member of each struct between two arrays of structs.
#include <cstdio>
#include <cstdlib>
#include <vector>
#define CK(call)                                                               \
  do {                                                                         \
    cudaError_t e_ = (call);                                                   \
    if (e_ != cudaSuccess) {                                                   \
      fprintf(stderr, "%s\n", cudaGetErrorString(e_));                         \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)
struct Body {
  float x, y, z, mass;
};
int main() {
  int n = 100;
  std::vector<Body> h(n, Body{1, 2, 3, 4});
  Body *d;
  CK(cudaMalloc(&d, n * sizeof(Body)));
  CK(cudaMemcpy(d, h.data(), n * sizeof(Body), cudaMemcpyHostToDevice));
  for (Body &b : h)
    b = Body{9, 9, 9, 9};
  CK(cudaMemcpy2D(d, sizeof(Body), h.data(), sizeof(Body), sizeof(float), n,
                  cudaMemcpyHostToDevice));
  CK(cudaMemcpy(h.data(), d, n * sizeof(Body), cudaMemcpyDeviceToHost));
  if (h[5].x != 9 || h[5].mass != 4)
    return 1;
  CK(cudaFree(d));
  puts("ok");
}
