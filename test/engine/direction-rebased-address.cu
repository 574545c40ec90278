// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// Adding the mirror's displacement turns a host address into the matching device address.
#include <cstdint>
#include <cstdio>

struct Mirror {
  uintptr_t displacement;
  template <class T> void translate(T *&p) const {
    p = reinterpret_cast<T *>(reinterpret_cast<uintptr_t>(p) + displacement);
  }
};

int main() {
  int host[16] = {}, patch[2] = {8, 9}, *device;
  cudaMalloc(&device, sizeof host);
  cudaMemset(device, 0, sizeof host);
  Mirror mirror{reinterpret_cast<uintptr_t>(device) - reinterpret_cast<uintptr_t>(host)};
  int *at = host + 4;
  mirror.translate(at);
  cudaMemcpy(at, patch, sizeof patch, cudaMemcpyHostToDevice);
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(device);
  bool passed = host[3] == 0 && host[4] == 8 && host[5] == 9;
  puts(passed ? "ok" : "wrong");
  return passed ? 0 : 1;
}
