// RUN: %cudafix --check %s
// GCC's cleanup attribute releases a buffer on every return.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("line %d: failed\n", __LINE__); exit(2); } } while (0)

static int freed;
void dropDevice(int **p) { CK(cudaFree(*p)); ++freed; }
#define SCOPED __attribute__((cleanup(dropDevice)))
static int firstByte(int fill) {
  SCOPED int *d = nullptr;
  CK(cudaMalloc(&d, 16 * sizeof(int)));
  if (fill < 0) return -1;
  CK(cudaMemset(d, fill, 16 * sizeof(int)));
  unsigned char byte;
  CK(cudaMemcpy(&byte, d, 1, cudaMemcpyDeviceToHost));
  return byte;
}

int main() {
  EXPECT(firstByte(-3) == -1);
  EXPECT(firstByte(0x21) == 0x21);
  EXPECT(freed == 2);
  puts("ok");
  return 0;
}
