// RUN: %check-rule %s unchecked-call
void select(int device) {
  cudaSetDevice(device); // cudafix: ignore unchecked-call -- best effort
  // CHECK-FIXES: {{^}}  cudaSetDevice(device); // cudafix: ignore

  // cudafix: ignore-next-line unchecked-call
  cudaSetDevice(1);
  // CHECK-FIXES: {{^}}  cudaSetDevice(1);

  // cudafix: off
  cudaSetDevice(2);
  // CHECK-FIXES: {{^}}  cudaSetDevice(2);
  // cudafix: on

  cudaSetDevice(3); // cudafix: ignore stack-array
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: (cudaSetDevice(3));

  cudaSetDevice(4); // cudafix: ignore unchecked-cal
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-MESSAGES: note: the comment names an unknown rule 'unchecked-cal'; did you mean 'unchecked-call'?
  // CHECK-FIXES: (cudaSetDevice(4));
}
