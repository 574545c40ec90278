// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The wait is made by a std::function, by a thread, and by a guard's destructor.
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <thread>
#define CK(call)                                                               \
  do {                                                                         \
    cudaError_t e_ = (call);                                                   \
    if (e_ != cudaSuccess) {                                                   \
      fprintf(stderr, "%s\n", cudaGetErrorString(e_));                         \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)
__global__ void set(int *v, int x) { *v = x; }
struct Wait {
  ~Wait() { (void)cudaDeviceSynchronize(); }
};
int main() {
  int *v;
  CK(cudaMallocManaged(&v, sizeof(int)));
  std::function<void()> wait = [] { CK(cudaDeviceSynchronize()); };
  set<<<1, 1>>>(v, 1);
  CK(cudaGetLastError());
  wait();
  if (*v != 1)
    return 1;
  set<<<1, 1>>>(v, 2);
  CK(cudaGetLastError());
  std::thread([] { CK(cudaDeviceSynchronize()); }).join();
  if (*v != 2)
    return 1;
  {
    Wait w;
    set<<<1, 1>>>(v, 3);
    CK(cudaGetLastError());
  }
  if (*v != 3)
    return 1;
  CK(cudaFree(v));
  puts("ok");
}
