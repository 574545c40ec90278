// A status in a variable that nothing reads again is as good as discarded.
// RUN: %check-rule %s unchecked-call
#include <cstdlib>
#define MUST(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
int main(int argc, char **) {
  cudaError_t status;
  if (argc > 1) {
    status = cudaFree(0);
  } else {
    status = cudaDeviceSynchronize();
  }
  MUST(status);
  status = cudaStreamSynchronize(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaStreamSynchronize' returns is stored but never read
  // CHECK-FIXES: status = cudaStreamSynchronize(0);
  // CHECK-FIXES-NEXT: MUST(status);
}
