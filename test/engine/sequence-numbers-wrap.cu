// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// Byte positions in a stream are 32-bit and wrap; their difference is the length.
#include <cstdio>
#include <cstdlib>
#include <vector>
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
int main() {
  unsigned record = 4096, first = 1048575, last = 1048577;
  unsigned begin = first * record, end = last * record;
  size_t length = end - begin;
  size_t again = last * record - begin;
  char *d;
  CK(cudaMalloc(&d, length));
  CK(cudaMemset(d, 7, again));
  std::vector<char> h(8192);
  unsigned landed = last * record;
  CK(cudaMemcpy(h.data(), d, landed, cudaMemcpyDeviceToHost));
  EXPECT(length == 8192 && again == 8192 && h[4095] == 7 && h[4096] == 0);
  CK(cudaFree(d));
  puts("ok");
}
