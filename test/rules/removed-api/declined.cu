// REQUIRES: cuda-13
// RUN: %check-rule %s removed-api --no-compile -- -rdc=true -arch=sm_35
// CHECK-MESSAGES: :1:1: warning: CUDA 13 does not build for sm_35; the oldest that it takes is sm_75
// CHECK-MESSAGES: no fix: build files are not edited
#include <nvgraph.h>
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: the toolkit no longer has nvgraph.h; use cuGraph
// CHECK-MESSAGES: no fix: there is no successor
__global__ void child() {}
__global__ void parent() {
  child<<<1, 1>>>();
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}cudaStreamTailLaunch
  // CHECK-MESSAGES: no fix:
}

void overclock(cudaDeviceProp &device) {
  device.clockRate *= 2;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'clockRate' was removed in CUDA 13
  // CHECK-MESSAGES: no fix: the program sets the member
}
