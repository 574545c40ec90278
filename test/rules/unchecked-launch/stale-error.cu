// A failure that the program survived is not blamed on the next launch.
// RUN: %check-rule %s unchecked-launch --run
#include <cstdio>
__global__ void idle() {}

static bool reserve(size_t bytes) {
  void *p;
  return cudaMalloc(&p, bytes) == cudaSuccess;
}
static void run() {
  idle<<<2, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
  // CHECK-FIXES: (void)cudaGetLastError(); /* Drop any earlier error. */
  // CHECK-FIXES-NEXT: idle<<<2, 1>>>();
  idle<<<3, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
  // CHECK-FIXES-NOT: Drop
  // CHECK-FIXES: idle<<<3, 1>>>();
}
int main() {
  idle<<<1, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
  // CHECK-FIXES: int main() {
  // CHECK-FIXES-NEXT: idle<<<1, 1>>>();
  if (!reserve(size_t(1) << 50))
    run();
  for (int pass = 0; pass < 2; ++pass) {
    idle<<<4, 1>>>();
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
    // CHECK-FIXES: Drop any earlier error
    // CHECK-FIXES-NEXT: idle<<<4, 1>>>();
    reserve(size_t(1) << 50);
  }
  puts("ok");
}
