// RUN: %check-rule %s unchecked-launch -- -rdc=true
__global__ void idle() {}
#define LABELLED(...) (__VA_ARGS__, #__VA_ARGS__)

__host__ __device__ void either() { idle<<<1, 1>>>(); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
// CHECK-MESSAGES: no fix: the function also runs on the device
const char *label() { return LABELLED(idle<<<1, 1>>>()); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
// CHECK-MESSAGES: no fix: the macro 'LABELLED' also makes a string of it
