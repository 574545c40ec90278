// RUN: %check-rule %s unchecked-launch --run
#include <cstdio>
__managed__ int total;
template <int N> __global__ void add() { total += N; }
#define CASE(N) case N: add<N><<<1, 1>>>(); break

template <int N> static void viaReturn() { return add<N><<<1, 1>>>(); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'add'
// CHECK-MESSAGES: no fix: no statement can follow it directly

int main(int argc, char **) {
  add<1><<<1, 1>>>(); // first
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}the launch of 'add' is not checked [unchecked-launch]
  // CHECK-FIXES: add<1><<<1, 1>>>(); // first
  // CHECK-FIXES-NEXT: CHECK_CUDA_CALL(cudaGetLastError());
  if (argc > 0)
    add<2><<<1, 1>>>();
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'add'
    // CHECK-FIXES: if (argc > 0) {
    // CHECK-FIXES-NEXT: add<2><<<1, 1>>>();
    // CHECK-FIXES-NEXT: CHECK_CUDA_CALL(cudaGetLastError());
    // CHECK-FIXES-NEXT: }
  else
    return 1;
  for (int i = 0; i < 2; ++i) add<4><<<1, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'add'
  // CHECK-FIXES: ++i) { add<4><<<1, 1>>>(); CHECK_CUDA_CALL(cudaGetLastError()); }
  add<16><<<1, 1>>>(), ++argc;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'add'
  // CHECK-FIXES: add<16><<<1, 1>>>(), ++argc;
  // CHECK-FIXES-NEXT: CHECK_CUDA_CALL(cudaGetLastError());
  switch (argc * 16) {
    CASE(32);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'add'
    CASE(64);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'add'
  }
  // CHECK-FIXES: CASE(64);
  // CHECK-FIXES-NOT: CHECK_CUDA_CALL
  // CHECK-FIXES: }
  // CHECK-FIXES-NEXT: CHECK_CUDA_CALL(cudaGetLastError());
  viaReturn<100>();
  viaReturn<200>();
  cudaDeviceSynchronize();
  puts(total == 359 ? "ok" : "FAIL");
  return total != 359;
}
