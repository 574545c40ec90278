// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// sizeof of a pointer is right: only the leading pointer of a descriptor is replaced.
#include <cstdio>
#include <cstdlib>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } \
  } while (0)
#define EXPECT(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)
struct View { float *base; int length; float scale; };
__global__ void scaledLast(const View *v, float *out) { *out = v->base[v->length - 1] * v->scale; }
int main() {
  float *a, *b, *out;
  CK(cudaMallocManaged(&a, 8 * sizeof(float)));
  CK(cudaMallocManaged(&b, 8 * sizeof(float)));
  CK(cudaMallocManaged(&out, sizeof(float)));
  for (int i = 0; i < 8; ++i) a[i] = i, b[i] = 10 * i;
  View full{a, 8, 2.f}, patch{b, 0, 0.f}, *next = &patch, *d;
  CK(cudaMalloc(&d, sizeof(View)));
  CK(cudaMemcpy(d, &full, sizeof full, cudaMemcpyHostToDevice));
  CK(cudaMemcpy(d, next, sizeof(void *), cudaMemcpyHostToDevice));
  scaledLast<<<1, 1>>>(d, out);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  EXPECT(*out == 140);
  CK(cudaFree(a)); CK(cudaFree(b)); CK(cudaFree(out)); CK(cudaFree(d));
  puts("ok");
}
