// RUN: %cudafix --check %s
// A descriptor is uploaded through the address of its first member, a pointer.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("line %d: failed\n", __LINE__); exit(2); } } while (0)

struct View { float *data; float scale, bias; };
__global__ void apply(const View *v) { v->data[threadIdx.x] = threadIdx.x * v->scale + v->bias; }

int main() {
  View view{nullptr, 2.f, 1.f};
  CK(cudaMallocManaged(&view.data, 32 * sizeof(float)));
  for (int i = 0; i < 32; ++i) view.data[i] = 0;
  float *constants;
  constexpr int kWords = 4;
  static_assert(sizeof(View) == kWords * sizeof(float), "layout");
  CK(cudaMalloc(&constants, kWords * sizeof(float)));
  CK(cudaMemcpy(constants, &view.data, kWords * sizeof(float), cudaMemcpyHostToDevice));
  apply<<<1, 32>>>(reinterpret_cast<const View *>(constants));
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  for (int i = 0; i < 32; ++i) EXPECT(view.data[i] == 2 * i + 1);
  CK(cudaFree(constants));
  CK(cudaFree(view.data));
  puts("ok");
  return 0;
}
