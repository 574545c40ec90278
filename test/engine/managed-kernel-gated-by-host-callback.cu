// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// The stream is held by a callback until the host has read the old value, so a wait would hang.
#include <cstdio>
#include <cstdlib>
#include <atomic>
#include <thread>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } \
  } while (0)
#define EXPECT(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)
static std::atomic<bool> released{false};
static void CUDART_CB gate(void *) { while (!released.load()) std::this_thread::yield(); }
__global__ void bump(int *p) { ++*p; }
int main() {
  int *value;
  cudaStream_t s;
  CK(cudaMallocManaged(&value, sizeof(int)));
  CK(cudaStreamCreate(&s));
  *value = 4;
  bump<<<1, 1, 0, s>>>(value); // also loads the kernel
  CK(cudaGetLastError());
  CK(cudaStreamSynchronize(s));
  CK(cudaLaunchHostFunc(s, gate, nullptr));
  bump<<<1, 1, 0, s>>>(value);
  CK(cudaGetLastError());
  int before = *value;
  released = true;
  CK(cudaStreamSynchronize(s));
  EXPECT(before == 5 && *value == 6);
  CK(cudaStreamDestroy(s));
  CK(cudaFree(value));
  puts("ok");
}
