// RUN: %check-rule %s unallocated-pointer --unsafe-fixes
__global__ void fill(int *v) { v[threadIdx.x] = 1; }
void sizedByACopy(int *host, int n) {
  int *d;
  // CHECK-FIXES: cudaMalloc(&d, n * sizeof(int))
  for (int pass = 0; pass < 3; ++pass)
  // CHECK-FIXES: for (int pass
    fill<<<1, n>>>(d);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'd' is used on the device, but is never allocated{{.*}} [unallocated-pointer]
    // CHECK-MESSAGES: fixed:
  cudaMemcpy(host, d, n * sizeof(int), cudaMemcpyDeviceToHost);
}
static void reserve(int *work, int n) { cudaMalloc(&work, n * sizeof(int)); }
// CHECK-FIXES: static void reserve(int *&work, int n)
void helperByValue(int n) {
  int *d = nullptr;
  reserve(d, n);
  fill<<<1, n>>>(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'd' is used on the device{{.*}} [unallocated-pointer]
  // CHECK-MESSAGES: fixed:
}
