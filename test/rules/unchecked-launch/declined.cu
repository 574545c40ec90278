// RUN: %check-rule %s unchecked-launch -- -rdc=true
__global__ void idle() {}
#define LABELLED(...) (__VA_ARGS__, #__VA_ARGS__)

__host__ __device__ void either() { idle<<<1, 1>>>(); }
const char *label() { return LABELLED(idle<<<1, 1>>>()); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
// CHECK-MESSAGES: no fix: no statement can follow it directly
