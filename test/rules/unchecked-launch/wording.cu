// A new message reads as the file's others do.
// RUN: %check-rule %s unchecked-launch
#include <cstdio>
#include <cstdlib>
void lastError(const char *what) {
  if (cudaGetLastError() != cudaSuccess) {
    puts(what);
    exit(1);
  }
}
__global__ void first() {}
__global__ void second() {}
__global__ void third() {}
int main() {
  first<<<1, 1>>>();
  lastError("first: did not \"start\"\n");
  second<<<1, 1>>>();
  lastError("second: did not \"start\"\n");
  third<<<1, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'third'
  // CHECK-FIXES: lastError("third: did not \"start\"\n");
}
