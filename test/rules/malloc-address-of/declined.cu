// RUN: %check-rule %s malloc-address-of
void parameter(float *d, int n) {
  cudaMalloc((void **)d, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'cudaMalloc' needs the address of 'd'{{.*}} [malloc-address-of]
  // CHECK-MESSAGES: unsafe fix:
}
void wrapper(float **out, void *untyped, unsigned long long *handle, int n) {
  cudaMalloc((void **)out, n);
  cudaMalloc((void **)untyped, n);
  cudaMalloc((void **)handle, n);
}
