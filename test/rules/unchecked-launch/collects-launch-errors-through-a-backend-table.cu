// RUN: %cudafix --check --select unchecked-launch %s
// The last error is read through a table of function pointers, by a temporary's destructor.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>
#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { std::printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); std::exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { std::printf("line %d: wrong\n", __LINE__); std::exit(1); } } while (0)
template <class T> std::vector<T> fetch(const T *d, size_t count) {
  std::vector<T> h(count);
  CK(cudaMemcpy(h.data(), d, count * sizeof(T), cudaMemcpyDeviceToHost));
  return h;
}
struct Backend { const char *name; cudaError_t (*lastError)(); };
static Backend backends[] = {{"peek", cudaPeekAtLastError}, {"take", cudaGetLastError}};
static std::vector<cudaError_t> journal;
struct Audit {
  const Backend &backend;
  ~Audit() { journal.push_back(backend.lastError()); }
};
__global__ void depth(int *out) { if (threadIdx.z == 0) *out = blockDim.z; }
static void attempt(int *out, unsigned z) {
  Audit audit{backends[1]};
  depth<<<1, dim3(1, 1, z)>>>(out);
}
int main() {
  int *out;
  CK(cudaMalloc(&out, sizeof(int)));
  attempt(out, 128);
  attempt(out, 64);
  EXPECT(journal.size() == 2 && journal[0] != cudaSuccess && journal[1] == cudaSuccess);
  EXPECT(fetch(out, 1)[0] == 64);
  CK(cudaFree(out));
  std::puts("ok");
  return 0;
}
