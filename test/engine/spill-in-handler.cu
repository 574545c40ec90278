// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// When a budget throws, the handler puts a host buffer in place of the device one.
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <utility>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { \
      printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); \
      exit(1); \
    } \
  } while (0)
#define EXPECT(cond) \
  do { \
    if (!(cond)) { \
      printf("wrong at line %d\n", __LINE__); \
      exit(1); \
    } \
  } while (0)
struct Cache {
  float *p = nullptr;
  void reserve(size_t bytes) {
    CK(cudaMalloc(&p, bytes));
    if (bytes > 1000) throw std::runtime_error("over budget");
  }
};
int main() {
  Cache c;
  float *src;
  CK(cudaMalloc(&src, 2048));
  CK(cudaMemset(src, 0, 2048));
  try {
    c.reserve(2048);
    CK(cudaMemcpy(c.p, src, 2048, cudaMemcpyDeviceToDevice));
    CK(cudaFree(c.p));
    return 1;
  } catch (const std::runtime_error &) {
    CK(cudaFree(std::exchange(c.p, (float *)malloc(2048))));
    c.p[511] = 4;
    CK(cudaMemcpy(c.p, src, 2048, cudaMemcpyDeviceToHost));
    EXPECT(c.p[511] == 0);
    free(c.p);
  }
  CK(cudaFree(src));
  puts("ok");
}
