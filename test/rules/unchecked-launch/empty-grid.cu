// CUDA refuses a grid of no blocks, which harms nothing.
// RUN: %check-rule %s unchecked-launch --run
#include <cstdio>
__global__ void eliminate(int rows) {}
int main(int argc, char **) {
  int n = 40 * argc;
  for (int k = 0; k < n; ++k)
    eliminate<<<(n - k - 1 + 31) / 32, 32>>>(n - k - 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'eliminate'
  // CHECK-MESSAGES: note: the check only warns: the program makes a launch with an empty grid
  // CHECK-FIXES: WARN_CUDA_CALL(cudaPeekAtLastError());
  puts("ok");
}
