// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// The grid rounds down; a stream callback handles the remaining elements on the host.
#include <cstdio>
#include <cstdlib>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } \
  } while (0)
#define EXPECT(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)
struct Job { int *v; int n; };
__global__ void bump(int *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] += 1;
}
static void CUDART_CB finish(void *p) {
  Job *j = (Job *)p;
  for (int i = j->n & ~255; i < j->n; ++i) j->v[i] += 1;
}
int main() {
  const int n = 1000;
  int *v;
  CK(cudaMallocHost(&v, n * sizeof(int)));
  for (int i = 0; i < n; ++i) v[i] = i;
  Job job{v, n};
  bump<<<n / 256, 256>>>(v, n);
  CK(cudaGetLastError());
  CK(cudaLaunchHostFunc(0, finish, &job));
  CK(cudaDeviceSynchronize());
  for (int i = 0; i < n; ++i) EXPECT(v[i] == i + 1);
  CK(cudaFreeHost(v));
  puts("ok");
}
