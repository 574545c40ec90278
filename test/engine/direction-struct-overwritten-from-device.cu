// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// A download replaces a struct's host pointer with the device pointer that a kernel stored.
#include <cstdio>
#include <cstdlib>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } \
  } while (0)
#define EXPECT(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)
struct Result { int *items; int n; };
__global__ void choose(Result *r, int *pool) {
  for (int i = 0; i < 8; ++i) pool[i] = i * i;
  r->items = pool + 4;
  r->n = 4;
}
int main() {
  int fallback[4] = {}, out[4], *pool;
  Result r = {fallback, 4}, *d;
  CK(cudaMalloc(&pool, 8 * sizeof(int)));
  CK(cudaMalloc(&d, sizeof r));
  choose<<<1, 1>>>(d, pool);
  CK(cudaGetLastError());
  cudaMemcpy3DParms p = {};
  p.srcPtr = make_cudaPitchedPtr(d, sizeof r, sizeof r, 1);
  p.dstPtr = make_cudaPitchedPtr(&r, sizeof r, sizeof r, 1);
  p.extent = make_cudaExtent(sizeof r, 1, 1);
  p.kind = cudaMemcpyDeviceToHost;
  CK(cudaMemcpy3D(&p));
  CK(cudaMemcpy(out, r.items, r.n * sizeof(int), cudaMemcpyDeviceToHost));
  EXPECT(out[0] == 16 && out[3] == 49);
  CK(cudaFree(pool));
  CK(cudaFree(d));
  puts("ok");
}
