// A launch is unchecked if any path from it never reads its error.
// RUN: %check-rule %s unchecked-launch
#include <cstdlib>
#define gpuGetLastError cudaGetLastError
#define AFTER_KERNEL { if (gpuGetLastError() != cudaSuccess) abort(); }
template <int N> __global__ void work() {}
static void returnsEarly(int n) {
  work<1><<<1, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'work'
  // CHECK-FIXES: work<1><<<1, 1>>>();
  // CHECK-FIXES-NEXT: AFTER_KERNEL{{$}}
  if (n)
    return;
  work<2><<<1, 1>>>();
  AFTER_KERNEL
}
int main(int n, char **) {
  returnsEarly(n);
  if (n == 1)
    work<3><<<1, 1>>>();
  else if (n == 2)
    work<4><<<1, 1>>>();
  else
    work<5><<<1, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-5]]:{{.*}} warning: {{.*}}'work'
  // CHECK-MESSAGES: :[[@LINE-4]]:{{.*}} warning: {{.*}}'work'
  // CHECK-MESSAGES: :[[@LINE-3]]:{{.*}} warning: {{.*}}'work'
  // CHECK-FIXES: work<3><<<1, 1>>>();
  // CHECK-FIXES-NEXT: else if (n == 2)
  // CHECK-FIXES: work<5><<<1, 1>>>();
  // CHECK-FIXES-NEXT: {{^  AFTER_KERNEL$}}
  exit(0);
}
