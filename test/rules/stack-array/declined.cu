// RUN: %check-rule %s stack-array -- -Xcompiler -fopenmp
//--- declined.cu
#include <csetjmp>
constexpr int N = 1 << 20;
#define SCRATCH(name) int name[N]
void use(const void *);

__host__ __device__ int both(int i) {
  int table[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'table'
  // CHECK-MESSAGES: no fix: the function also runs on the device
  return table[i] = i;
}
void fromMacro() {
  SCRATCH(a);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  // CHECK-MESSAGES: no fix: a macro writes its declaration
  use(a);
}
void typeIsNamed() {
  int a[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  // CHECK-MESSAGES: no fix: its declared type is taken with decltype
  static decltype(a) other;
  use(a), use(other);
}
#define TYPE_OF(value) decltype(value)
void typeIsNamedInMacro() {
  int a[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  // CHECK-MESSAGES: no fix: its declared type is taken with decltype
  static TYPE_OF(a) other;
  use(a), use(other);
}
struct Table {
  int cells[N];
};
decltype(auto) typeIsReturned(bool empty) {
  Table table = {};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'table'
  // CHECK-MESSAGES: no fix: its declared type is taken with decltype
  if (empty)
    return Table();
  return table;
}
bool copiedAndNotAVector() {
  bool flags[2 * N] = {};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'flags'
  // CHECK-MESSAGES: no fix: a lambda or a thread copies it
  return [=] { return flags[0]; }();
}
void jumpsBack(jmp_buf target) {
  int a[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  // CHECK-MESSAGES: no fix: longjmp would skip the destructor
  if (!setjmp(target))
    use(a);
}
void lengthBelowTheJump(bool skip) {
  if (skip)
    goto out;
  enum { Length = N };
  typedef int Cell;
  Cell a[Length];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  // CHECK-MESSAGES: no fix: a jump crosses its declaration
  use(a);
out:;
}
void reduced() {
  int bins[N] = {};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'bins'
  // CHECK-MESSAGES: no fix: a clause of a parallel directive needs it as an array
#pragma omp parallel for reduction(+ : bins)
  for (int i = 0; i < N; ++i)
    ++bins[i];
  use(bins);
}
//--- plain.c
#include <cuda_runtime_api.h>
void upload(float *d) {
  float ramp[1 << 20] = {0, 1};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'ramp'
  // CHECK-MESSAGES: no fix: in C it would be a pointer
  (void)cudaMemcpy(d, ramp, sizeof ramp, cudaMemcpyHostToDevice);
}
