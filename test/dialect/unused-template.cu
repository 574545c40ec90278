// nvcc checks a template's calls only when it is instantiated.
// RUN: %check-rule %s unchecked-call
int hostOnly();
template <class T> __device__ T unused() { return hostOnly(); }

void start() {
  cudaSetDevice(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: {{[A-Z_]+}}(cudaSetDevice(0));
}
