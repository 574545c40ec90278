// REQUIRES: nccl.h
// RUN: %check-rule %s unchecked-call
#include <nccl.h>
// CHECK-FIXES-NOT: _CUDA_CALL

void calls(bool both) {
  ncclGroupStart();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'ncclGroupStart'
  // CHECK-FIXES: _NCCL_CALL(ncclGroupStart());
}
