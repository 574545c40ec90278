// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// A registry regrows every buffer by one cell before a kernel with an inclusive guard runs.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } \
  } while (0)
#define EXPECT(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)
static std::map<std::string, int **> registry;
static void addSentinel(int n) {
  for (auto &[name, slot] : registry) {
    CK(cudaFree(*slot));
    CK(cudaMalloc(slot, (n + 1) * sizeof(int)));
    CK(cudaMemset(*slot, 0, (n + 1) * sizeof(int)));
  }
}
__global__ void starts(int *row, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) row[i] = 5 * i;
}
int main() {
  const int n = 120;
  int *row, end = 0;
  registry["row"] = &row;
  CK(cudaMalloc(&row, n * sizeof(int)));
  addSentinel(n);
  starts<<<1, 128>>>(row, n);
  CK(cudaGetLastError());
  CK(cudaMemcpy(&end, row + n, sizeof end, cudaMemcpyDeviceToHost));
  EXPECT(end == 600);
  CK(cudaFree(row));
  puts("ok");
}
