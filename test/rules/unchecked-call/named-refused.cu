// A check that the user names is used, or refused with the reason.
// RUN: %check-rule %s unchecked-call --check-macro=die_on
void early(float *d) { cudaMemset(d, 0, 4); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
// CHECK-MESSAGES: no fix: 'die_on' cannot be used here: it is not defined above this line
void die_on(cudaError_t);
void late(float *d) { cudaMemset(d, 0, 4); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
// CHECK-FIXES: void late(float *d) { die_on(cudaMemset(d, 0, 4)); }
