// RUN: %check-rule %s device-heap --run
// Limits that the program sets, and the place of one that it lacks.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
#define USE(block, bytes) (((volatile char *)(block))[(bytes) - 1] = 1, free(block))

__global__ void warm() { void *p = malloc(8); USE(p, 8); }
__global__ void idle() {}

__global__ void enough(size_t bytes) { void *p = malloc(bytes); USE(p, bytes); }
void configure(size_t bytes) { CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes)); }
void setInHelper() {
  cudaDeviceReset();
  idle<<<1, 1>>>();
  configure(64 << 20);
  enough<<<1, 1>>>(20 << 20);
  CHECK(cudaDeviceSynchronize());
}
void notEvaluable(size_t bytes) {
  cudaDeviceReset();
  configure(64 << 20);
  enough<<<1, 1>>>(bytes);
  CHECK(cudaDeviceSynchronize());
}

__global__ void outgrows(size_t bytes) { void *p = malloc(bytes); USE(p, bytes); }
// CHECK-MESSAGES: :[[@LINE-1]]:52: warning: device code needs 40 MiB of heap at once, but the limit is 16 MiB
// CHECK-MESSAGES: note: the limit is set here
void tooSmall() {
  cudaDeviceReset();
  const size_t bytes = 40 << 20;
  CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  // CHECK-FIXES: CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, size_t(3) * bytes + (16 << 20)));
  outgrows<<<1, 1>>>(bytes);
  CHECK(cudaDeviceSynchronize());
}

__global__ void late(size_t bytes) { void *p = malloc(bytes); USE(p, bytes); }
// CHECK-MESSAGES: :[[@LINE-1]]:48: warning: the device heap's limit is set too late
void tooLate() {
  cudaDeviceReset();
  warm<<<1, 1>>>();
  if (cudaDeviceSetLimit(cudaLimitMallocHeapSize, 128 << 20) != cudaSuccess)
    exit(1);
  late<<<1, 1>>>(40 << 20);
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, 128 << 20)
  // CHECK-FIXES-NEXT: warm<<<1, 1>>>();
  // CHECK-FIXES-NEXT: late<<<1, 1>>>
  CHECK(cudaDeviceSynchronize());
}

__global__ void looped(size_t bytes) { void *p = malloc(bytes); USE(p, bytes); }
// CHECK-MESSAGES: :[[@LINE-1]]:50: warning: the device heap's limit is set too late
void inLoop() {
  cudaDeviceReset();
  for (int pass = 0; pass < 2; ++pass) {
    CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 96 << 20));
    looped<<<1, 1>>>(40 << 20);
  }
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, 96 << 20)
  // CHECK-FIXES-NEXT: for (int pass
  // CHECK-FIXES-NEXT: looped<<<1, 1>>>
  CHECK(cudaDeviceSynchronize());
}

__global__ void erased(size_t bytes) { void *p = malloc(bytes); USE(p, bytes); }
// CHECK-MESSAGES: :[[@LINE-1]]:50: warning: device code needs 40 MiB of heap at once, but the default is 8 MiB
// CHECK-MESSAGES: note: this launch fixes the heap's size
void undoneByReset() {
  cudaDeviceReset();
  const size_t bytes = 40 << 20;
  configure(128 << 20);
  cudaDeviceReset();
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  warm<<<1, 1>>>();
  // CHECK-FIXES: cudaLimitStackSize
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, size_t(3) * bytes + (16 << 20))
  // CHECK-FIXES-NEXT: warm<<<1, 1>>>();
  erased<<<1, 1>>>(bytes);
  CHECK(cudaDeviceSynchronize());
}

__global__ void twice(size_t bytes) { void *p = malloc(bytes); USE(p, bytes); }
// CHECK-MESSAGES: :[[@LINE-1]]:49: warning: device code needs 40 MiB
void launchTwice(size_t bytes) { twice<<<1, 1>>>(bytes); }
void helperCalledTwice() {
  cudaDeviceReset();
  const size_t small = 20 << 20, large = 40 << 20;
  launchTwice(small);
  launchTwice(large);
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, size_t(3) * large + (16 << 20))
  // CHECK-FIXES-NEXT: launchTwice(small);
  CHECK(cudaDeviceSynchronize());
}

__global__ void everywhere(size_t bytes) { void *p = malloc(bytes); USE(p, bytes); }
// CHECK-MESSAGES: :[[@LINE-1]]:54: warning: device code needs 40 MiB
void eachDevice() {
  cudaDeviceReset();
  int devices = 0;
  cudaGetDeviceCount(&devices);
  for (int device = 0; device < devices; ++device) {
    cudaSetDevice(device);
    everywhere<<<1, 1>>>(40 << 20);
    // CHECK-FIXES: cudaSetDevice(device);
    // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, size_t(3) * (40 << 20) + (16 << 20))
    // CHECK-FIXES-NEXT: everywhere<<<1, 1>>>
    CHECK(cudaDeviceSynchronize());
  }
}

int main(int argc, char **) {
  setInHelper();
  notEvaluable(argc << 20);
  tooSmall();
  tooLate();
  inLoop();
  undoneByReset();
  helperCalledTwice();
  eachDevice();
  puts("ok");
}
