// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// Launches that CUDA refuses.
__global__ void k() {}
__global__ void __launch_bounds__(128) lb() {}
__global__ void sh(float *o) { extern __shared__ float s[]; s[threadIdx.x] = 0; }
int main() {
  k<<<1, 2048>>>();  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [launch-config]
  lb<<<1, 256>>>();  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [launch-config]
  sh<<<1, 32, 64 * 1024>>>(0);  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [launch-config]
  k<<<3000000000u, 1>>>();  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [launch-config]
  k<<<dim3(4, 0), 32>>>();  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [launch-config]
  k<<<dim3(4, 4), dim3(16, 16, 0)>>>();  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [launch-config]
}
