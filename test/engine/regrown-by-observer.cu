// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// A registered listener regrows the buffer between its first allocation and the launch.
#include <cstdio>
#include <cstdlib>
#include <functional>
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
__global__ void offsets(int *o, int rows) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i <= rows) o[i] = 3 * i; }
int *rowStart;
std::vector<std::function<void(int)>> listeners;
void announce(int rows) { for (auto &f : listeners) f(rows); }
int main() {
  const int rows = 90;
  listeners.push_back([](int r) {
    CK(cudaFree(rowStart));
    CK(cudaMalloc(&rowStart, (r + 1) * sizeof(int)));
    CK(cudaMemset(rowStart, 0, (r + 1) * sizeof(int)));
  });
  CK(cudaMalloc(&rowStart, rows * sizeof(int)));
  announce(rows);
  offsets<<<1, 128>>>(rowStart, rows);
  int total;
  CK(cudaMemcpy(&total, rowStart + rows, sizeof total, cudaMemcpyDeviceToHost));
  EXPECT(total == 3 * rows);
  CK(cudaFree(rowStart));
  puts("ok");
}
