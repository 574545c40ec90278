// A launch and its check stay together under the directive that governs them.
// RUN: %check-rule %s unchecked-launch
#define CRITICAL _Pragma("omp critical")
__global__ void idle() {}
int main() {
  CRITICAL
  idle<<<1, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
  // CHECK-FIXES: { idle<<<1, 1>>>(); CHECK_CUDA_CALL(cudaGetLastError()); }
#pragma omp single
  // A comment does not part them.
  idle<<<2, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
  // CHECK-FIXES: { idle<<<2, 1>>>(); CHECK_CUDA_CALL(cudaGetLastError()); }
#define UNRELATED // pragma omp
  idle<<<3, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
  // CHECK-FIXES: {{^}}  idle<<<3, 1>>>();{{$}}
}
