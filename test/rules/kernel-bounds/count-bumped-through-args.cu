// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: does not follow what becomes of this address
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CK(call) do { \
  cudaError_t e_ = (call); \
  if (e_ != cudaSuccess) { fprintf(stderr, "%s\n", cudaGetErrorString(e_)); exit(1); } \
} while (0)

__global__ void fill(int *v, int last) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= last) v[i] = 9;
}
struct Option { const char *name; void *where; };
static void toInclusive(const std::vector<Option> &all) {
  for (const Option &o : all)
    if (o.name[0] == 'n') --*static_cast<int *>(o.where);
}
int main() {
  int n = 200;
  std::vector<Option> options{{"n", &n}};
  int *d;
  CK(cudaMalloc(&d, n * sizeof(int)));
  CK(cudaMemset(d, 0, n * sizeof(int)));
  toInclusive(options);
  fill<<<(n + 127) / 128, 128>>>(d, n);
  CK(cudaGetLastError());
  std::vector<int> h(200);
  CK(cudaMemcpy(h.data(), d, 200 * sizeof(int), cudaMemcpyDeviceToHost));
  for (int i = 0; i < 200; ++i)
    if (!(h[i] == 9)) { printf("wrong at %d\n", i); return 1; }
  puts("ok");
  return 0;
}
