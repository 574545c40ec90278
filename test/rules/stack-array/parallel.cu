// Directives bind a fix whether or not this build has OpenMP.
// RUN: %check-rule %s stack-array --run -- -Xcompiler -fopenmp
// RUN: %check-rule %s stack-array --run
#include <cstdio>
#include <cstdlib>
constexpr int N = 1 << 20;
#define PRAGMA(words) _Pragma(#words)
#define PARALLEL_FOR _Pragma("omp parallel for")
#define IVDEP PRAGMA(GCC ivdep)

static int tasks(int n) {
  int sum = 0;
#pragma omp parallel num_threads(1)
#pragma omp single
  for (int t = 1; t <= 3; ++t) {
    int row[n];
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'row'
    // CHECK-FIXES: std::vector<int> row(n);
    bool seen[n];
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'seen'
    // CHECK-MESSAGES: no fix: a lambda or a thread copies it
    row[0] = t, seen[0] = true;
#pragma omp task
    sum += row[0] * seen[0];
  }
  return sum;
}

static void sharedByTheTeam() {
  bool done[2 * N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'done'
  // CHECK-FIXES: bool (&done)[2 * N] =
  int mine[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'mine'
#pragma omp parallel num_threads(2)
#pragma omp single private(mine /* not done */)
  // CHECK-FIXES: omp single firstprivate(mine)
  {
    mine[0] = 1;
#pragma omp task
    done[0] = true;
  }
}

static void belowMacros() {
  PARALLEL_FOR
  for (int t = 0; t < 2; ++t) {
    int own[N];
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'own'
    // CHECK-FIXES: for (int t = 0; t < 2; ++t) {
    // CHECK-FIXES-NEXT: own_storage(new int[1][N]);
    own[0] = t;
  }
}

static void aboveThePragma() {
  // CHECK-FIXES: std::vector<int> first(N);
  // CHECK-FIXES-NEXT: IVDEP
  IVDEP
  /* Neither this comment
     nor its length parts them. */
  for (int t = 0; t < 2; ++t) {
    int first[N];
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'first'
    first[0] = t;
  }
  // CHECK-FIXES: std::vector<int> second(N);
  // CHECK-FIXES-NEXT: #ifdef __GNUC__
#ifdef __GNUC__
  _Pragma("GCC ivdep")
#endif
  for (int t = 0; t < 2; ++t) {
    int second[N];
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'second'
    second[0] = t;
  }
}

void needArrays() {
  int last[N], lane[N], quoted[N], mapped[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'last'
  // CHECK-MESSAGES: no fix: a clause of a parallel directive needs it as an array
  // CHECK-MESSAGES: :[[@LINE-3]]:{{.*}} warning: {{.*}}'lane'
  // CHECK-MESSAGES: no fix: a clause of a parallel directive needs it as an array
  // CHECK-MESSAGES: :[[@LINE-5]]:{{.*}} warning: {{.*}}'quoted'
  // CHECK-MESSAGES: no fix: a macro or _Pragma names it
  // CHECK-MESSAGES: :[[@LINE-7]]:{{.*}} warning: {{.*}}'mapped'
  // CHECK-MESSAGES: no fix: an offloaded region would map it differently
#pragma omp parallel for lastprivate(last)
  for (int i = 0; i < 2; ++i)
    last[0] = i;
#pragma omp simd private(lane)
  for (int i = 0; i < 2; ++i)
    lane[0] = i;
  PRAGMA(omp parallel private(quoted))
  quoted[0] = 1;
#pragma acc kernels
  mapped[0] = 1;
}

int main() {
  sharedByTheTeam(), belowMacros(), aboveThePragma();
  puts(tasks(atoi("4")) == 6 ? "ok" : "FAIL");
}
