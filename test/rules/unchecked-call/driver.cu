// RUN: %check-rule %s unchecked-call
// RUN: %check-rule %s unchecked-call --on-error=throw
#include <cuda.h>
// CHECK-FIXES-NOT: _CUDA_CALL

void calls(bool both) {
  cuInit(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cuInit'
  // CHECK-FIXES: _CU_CALL(cuInit(0));
  cuCtxSynchronize(), both = true;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}the CUresult that 'cuCtxSynchronize'
  // CHECK-MESSAGES: no fix: it is part of an expression
}
