// RUN: %check-rule %s unchecked-call
// The project has no check that warns, so the finding stays with an unsafe fix.
#include <cstdlib>
#define CK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
struct Backend { cudaError_t (*poll)(cudaStream_t); };
static cudaError_t nudge(Backend with) { return with.poll(0); }

// The arguments of this construction have no type until it is instantiated.
template <class T> void clear(T *data) {
  T pair(1, 2);
  cudaMemset(data, 0, sizeof pair);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: CK(cudaMemset(data, 0, sizeof pair));
}
static const Backend backend{cudaStreamQuery};
int main() {
  dim3 *shape;
  CK(cudaMalloc(&shape, sizeof *shape));
  clear(shape);
  cudaSetDeviceFlags(cudaDeviceScheduleYield);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-MESSAGES-NEXT: note: the fix is unsafe: a program may do without this setting
  // CHECK-MESSAGES-NEXT: unsafe fix: check it with CK
  nudge(backend);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-MESSAGES-NEXT: note: the fix is unsafe: the status may come from any call
}
