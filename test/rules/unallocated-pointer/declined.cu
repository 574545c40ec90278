// RUN: %check-rule %s unallocated-pointer
void allocateElsewhere(int **out);
__global__ void fill(int *v, int *optional) {
  v[threadIdx.x] = optional ? optional[0] : 1;
}
void noSize() {
  int *d;
  fill<<<1, 8>>>(d, nullptr);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'd' is used on the device{{.*}} [unallocated-pointer]
  // CHECK-MESSAGES: no fix:
}
void allocatedSomehow(bool wanted) {
  int *a = nullptr, *b = nullptr, *c = nullptr, *none = nullptr;
  if (wanted) cudaMalloc(&a, 32);
  allocateElsewhere(&b);
  int **slots[] = {&c};
  for (int **slot : slots) cudaMalloc(slot, 32);
  fill<<<1, 8>>>(a, none);
  fill<<<1, 8>>>(b, none);
  fill<<<1, 8>>>(c, none);
}
