// REQUIRES: cusolverDn.h
// RUN: %cudafix --check %s
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <cublas_v2.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(cond) do { if (!(cond)) { std::fprintf(stderr, "line %d: wrong\n", __LINE__); std::exit(1); } } while (0)

// Small problems never create the handle; the library just refuses a null one.
struct Context {
  cublasHandle_t blas = nullptr;
  cudaStream_t stream = nullptr;
  void useStream(cudaStream_t s) {
    stream = s;
    cublasSetStream(blas, s);
  }
  void needBlas() { EXPECT(cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS); }
};
__global__ void smallScale(float *v, float a) { v[threadIdx.x] *= a; }
int main(int argc, char **) {
  Context ctx;
  if (argc > 100) ctx.needBlas();
  cudaStream_t s;
  CK(cudaStreamCreate(&s));
  ctx.useStream(s);
  float *v;
  CK(cudaMallocManaged(&v, 8 * sizeof(float)));
  for (int i = 0; i < 8; ++i) v[i] = i;
  smallScale<<<1, 8, 0, ctx.stream>>>(v, 3);
  CK(cudaGetLastError());
  CK(cudaStreamSynchronize(s));
  for (int i = 0; i < 8; ++i) EXPECT(v[i] == 3 * i);
  CK(cudaFree(v));
  CK(cudaStreamDestroy(s));
  std::puts("ok");
}
