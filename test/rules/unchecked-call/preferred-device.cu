// A program that asks which device it got can do without the one it chose.
// RUN: %check-rule %s unchecked-call
int main(int argc, char **) {
  int current;
  cudaSetDevice(argc);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaSetDevice'
  // CHECK-FIXES: WARN_CUDA_CALL(cudaSetDevice(argc));
  return cudaGetDevice(&current);
}
