// RUN: %check-rule %s alloc-size
#define RESERVE(p) cudaMallocManaged(&p, count)
void inAMacroBody(int count) {
  float *v;
  RESERVE(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}} counts elements{{.*}} [alloc-size]
  // CHECK-MESSAGES: no fix:
  for (int i = 0; i < count; ++i) v[i] = 0;
}
void onlyWasteful(int n) {
  float *d;
  cudaMalloc(&d, n * sizeof(double));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this size measures 'double'{{.*}} [alloc-size]
  // CHECK-MESSAGES: unsafe fix:
}
