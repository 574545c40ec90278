// RUN: %check-rule %s removed-api --no-compile
namespace gpu {
cudaError_t cudaDeviceSynchronize() { return cudaThreadSynchronize(); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaThreadSynchronize'
// CHECK-MESSAGES: no fix: the project has a 'cudaDeviceSynchronize' of its own
}
