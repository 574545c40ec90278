// RUN: %cudafix --check %s
// The host reads the even cells while the kernel writes the odd ones, and counts its waits.
#include <cstdio>
#include <cstdlib>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define REQUIRE(c) do { if (!(c)) { fprintf(stderr, "line %d: %s\n", __LINE__, #c); exit(2); } } while (0)

static int waits = 0;
static cudaError_t countedWait() { ++waits; return cudaDeviceSynchronize(); }
#define cudaDeviceSynchronize() countedWait()
template <int Parity> struct Lane {
  int *base;
  __host__ __device__ int &operator[](int i) const { return base[i << 1 | Parity]; }
};
__global__ void next(Lane<0> from, Lane<1> to, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[i] + 1;
}
int main() {
  const int n = 200;
  int *cells;
  CK(cudaMallocManaged(&cells, 2 * n * sizeof(int)));
  Lane<0> even{cells};
  Lane<1> odd{cells};
  for (int i = 0; i < n; ++i) even[i] = i;
  next<<<(n + 63) / 64, 64>>>(even, odd, n);
  CK(cudaGetLastError());
  long sum = 0;
  for (int i = 0; i < n; ++i) sum += even[i];
  CK(cudaDeviceSynchronize());
  for (int i = 0; i < n; ++i) REQUIRE(odd[i] == i + 1);
  REQUIRE(sum == 19900 && waits == 1);
  CK(cudaFree(cells));
  puts("ok");
}
