// Another file calls back into this one after a failure that main ignores.
// RUN: %check-rule %s unchecked-launch
__global__ void idle() {}
void setUp();
void calledBack() {
  idle<<<1, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaGetLastError());
}
int main() {
  cudaSetDevice(1);
  // CHECK-FIXES: if (cudaSetDevice(1) != cudaSuccess)
  // CHECK-FIXES-NEXT: (void)cudaGetLastError();
  setUp();
}
