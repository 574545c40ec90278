// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// A std::vector whose allocator gives managed memory is passed to a kernel.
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
template <class T> struct Managed {
  using value_type = T;
  Managed() = default;
  template <class U> Managed(const Managed<U> &) {}
  T *allocate(size_t n) {
    T *p;
    CK(cudaMallocManaged(&p, n * sizeof(T)));
    return p;
  }
  void deallocate(T *p, size_t) { (void)cudaFree(p); }
  bool operator==(const Managed &) const { return true; }
  bool operator!=(const Managed &) const { return false; }
};
__global__ void one(float *v) { v[threadIdx.x] = 1; }
int main() {
  std::vector<float, Managed<float>> v(32);
  one<<<1, 32>>>(v.data());
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  if (v[31] != 1)
    return 1;
  puts("ok");
}
