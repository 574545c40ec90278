// RUN: %check-rule %s stack-array --run
#include <cstdio>
#define LENGTH(a) (sizeof(a) / sizeof((a)[0]))
int main(int argc, char **) {
  int n = 3000000 * argc;
  double samples[n];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'samples' takes up to
  // CHECK-FIXES: typedef double samples_type[n];
  // CHECK-FIXES: samples_type &samples = *reinterpret_cast<samples_type *>(samples_storage.get());
  n = 0;
  samples[LENGTH(samples) - 1] = 1;
  puts(LENGTH(samples) == 3000000 ? "ok" : "FAIL");
}
