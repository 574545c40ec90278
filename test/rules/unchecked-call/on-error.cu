// RUN: %check-rule %s unchecked-call --prefixes=CHECK,ABORT --on-error=abort
// RUN: %check-rule %s unchecked-call --prefixes=CHECK,THROW --on-error=throw
// RUN: %check-rule %s unchecked-call --prefixes=CHECK,LOG --on-error=log
// ABORT-FIXES: abort();
// THROW-FIXES: throw std::runtime_error(message_);
void fill(float *d) { cudaMemset(d, 0, 4); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
// ABORT-FIXES: { CHECK_CUDA_CALL(cudaMemset(d, 0, 4)); }
// THROW-FIXES: { ENSURE_CUDA_CALL(cudaMemset(d, 0, 4)); }
// LOG-FIXES: { WARN_CUDA_CALL(cudaMemset(d, 0, 4)); }
void quiet(float *d) noexcept { cudaMemset(d, 1, 4); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
// THROW-FIXES: { WARN_CUDA_CALL(cudaMemset(d, 1, 4)); }
