// RUN: %check-rule %s host-device-pointer
#include <vector>
struct List { int *items; };
__global__ void fill(int *v) { v[threadIdx.x] = 1; }
void memberOfADeviceStruct() {
  List *list;
  cudaMalloc(&list, sizeof(List));
  cudaMalloc(&list->items, 32);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: the host dereferences device memory{{.*}} [host-device-pointer]
  // CHECK-MESSAGES: no fix:
}
void hostPointer() {
  std::vector<int> host(8);
  fill<<<1, 8>>>(host.data());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this kernel is given a pointer to host memory{{.*}} [host-device-pointer]
  // CHECK-MESSAGES: no fix:
}
void suitsBothSides() {
  int *pinned, *d, *registered = new int[8];
  cudaMallocHost(&pinned, 32);
  cudaHostRegister(registered, 32, 0);
  cudaMalloc(&d, 64);
  pinned[0] = 0;
  fill<<<1, 8>>>(pinned);
  fill<<<1, 8>>>(registered);
  fill<<<1, 8>>>(&d[8]);
}
