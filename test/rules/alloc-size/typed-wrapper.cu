// Every caller gives a count, so the wrapper is the one to mend.
// RUN: %check-rule %s alloc-size
template <class T> static T *make(int n) {
  T *made;
  cudaMalloc(&made, n);
  // CHECK-FIXES: cudaMalloc(&made, n * sizeof(T));
  return made;
}
__global__ void fill(float *a, double *b) { a[threadIdx.x] = b[threadIdx.x] = 0; }
void run(int n) {
  float *a = make<float>(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[alloc-size]
  // CHECK-FIXES: float *a = make<float>(n);
  double *b = make<double>(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[alloc-size]
  // CHECK-FIXES: double *b = make<double>(n);
  fill<<<1, n>>>(a, b);
}
