// RUN: %check-rule %s unchecked-call
// RUN: %check-rule %s unchecked-call --on-error=throw
#include <cuda.h>
// CHECK-FIXES-NOT: _CUDA_CALL

void calls(bool both) {
  cuCtxSetCurrent(nullptr);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cuCtxSetCurrent'
  // CHECK-FIXES: _CU_CALL(cuCtxSetCurrent(nullptr));
  cuCtxSynchronize(), both = true;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}the CUresult that 'cuCtxSynchronize'
  // CHECK-MESSAGES: no fix: it is part of an expression
}
