// RUN: %check-rule %s unchecked-launch --run
#include <cstdio>
__global__ void work(int count) {}
int main() {
  for (int count : {300, 0, 5})
    work<<<(count + 255) / 256, 256>>>(count);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'work'
  // CHECK-MESSAGES: note: the check only warns: the program makes a launch with an empty grid
  // CHECK-FIXES: WARN_CUDA_CALL(cudaPeekAtLastError());
  puts("ok");
}
