// REQUIRES: cudnn.h
// RUN: %check-rule %s unchecked-call
#include <cudnn.h>
// CHECK-FIXES-NOT: _CUDA_CALL

void calls(bool both) {
  cudnnSetStream(nullptr, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudnnSetStream'
  // CHECK-FIXES: _CUDNN_CALL(cudnnSetStream(nullptr, 0));
}
