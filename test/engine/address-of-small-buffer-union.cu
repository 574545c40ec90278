// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// Short payloads live in a union with the pointer, and are copied from the pointer's address.
#include <cstdio>
#include <cstdlib>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } \
  } while (0)
#define EXPECT(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)
struct Blob {
  int count;
  union { int *heap; int small[6]; };
};
static void upload(int *d, const Blob &b) {
  if (b.count <= 6) CK(cudaMemcpy(d, &b.heap, b.count * sizeof(int), cudaMemcpyHostToDevice));
  else CK(cudaMemcpy(d, b.heap, b.count * sizeof(int), cudaMemcpyHostToDevice));
}
int main() {
  int *d, got, big[10] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 19};
  CK(cudaMalloc(&d, sizeof big));
  Blob a, b;
  a.count = 5;
  for (int i = 0; i < 5; ++i) a.small[i] = i + 1;
  b.count = 10;
  b.heap = big;
  upload(d, b);
  upload(d, a);
  CK(cudaMemcpy(&got, d + 4, sizeof got, cudaMemcpyDeviceToHost));
  EXPECT(got == 5);
  CK(cudaMemcpy(&got, d + 9, sizeof got, cudaMemcpyDeviceToHost));
  EXPECT(got == 19);
  CK(cudaFree(d));
  puts("ok");
}
