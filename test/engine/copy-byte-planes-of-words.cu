// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// Words are stored as four byte planes, and only the first plane of n bytes is replaced.
#include <cstdio>
#include <cstdlib>
#include <vector>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } \
  } while (0)
#define EXPECT(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)
__global__ void gather(const unsigned *planes, unsigned *out, int n) {
  int i = threadIdx.x;
  if (i >= n) return;
  unsigned x = 0;
  for (int p = 0; p < 4; ++p) {
    int at = p * n + i;
    x |= (planes[at / 4] >> (at % 4 * 8) & 255) << (8 * p);
  }
  out[i] = x;
}
int main() {
  const int n = 128;
  std::vector<unsigned> out(n);
  unsigned *planes, *d;
  CK(cudaMalloc(&planes, n * sizeof(unsigned)));
  CK(cudaMalloc(&d, n * sizeof(unsigned)));
  CK(cudaMemset(planes, 0x11, n * sizeof(unsigned)));
  CK(cudaMemset(planes, 0xff, n));
  gather<<<1, n>>>(planes, d, n);
  CK(cudaGetLastError());
  CK(cudaMemcpy(out.data(), d, n * sizeof(unsigned), cudaMemcpyDeviceToHost));
  for (unsigned x : out) EXPECT(x == 0x111111ffu);
  CK(cudaFree(planes));
  CK(cudaFree(d));
  puts("ok");
}
