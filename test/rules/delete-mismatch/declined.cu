// RUN: %check-rule %s delete-mismatch
#include <cstdlib>
static void drop(void *p) {
  free(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: memory from 'cudaMalloc' is released with 'free'{{.*}} [delete-mismatch]
  // CHECK-MESSAGES: no fix:
}
void sharedRelease() {
  void *d;
  cudaMalloc(&d, 4);
  drop(d);
  drop(malloc(4));
}
void chosenByAFlag(bool pinned) {
  void *p;
  if (pinned) cudaMallocHost(&p, 4); else p = malloc(4);
  if (pinned) cudaFreeHost(p); else free(p);
}
