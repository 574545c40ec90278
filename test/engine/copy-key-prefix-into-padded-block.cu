// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// A key of len bytes overwrites the start of a pre-padded block that happens to have len words.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } \
  } while (0)
#define EXPECT(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)
__global__ void fold(const unsigned *block, int words, unsigned *sum) {
  if (threadIdx.x < words) atomicAdd(sum, block[threadIdx.x] & 255);
}
int main() {
  const int len = 16;
  unsigned key[len], *block, *sum;
  memset(key, 1, sizeof key);
  CK(cudaMalloc(&block, len * sizeof(unsigned)));
  CK(cudaMallocManaged(&sum, sizeof *sum));
  *sum = 0;
  CK(cudaMemset(block, 0x36, len * sizeof(unsigned)));
  const int keyBits = 128;
  CK(cudaMemcpy(block, key, keyBits / 8, cudaMemcpyHostToDevice));
  fold<<<1, 32>>>(block, len, sum);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  EXPECT(*sum == 4 + 12 * 0x36);
  CK(cudaFree(block));
  CK(cudaFree(sum));
  puts("ok");
}
