// RUN: %check-rule %s unchecked-call,unchecked-launch
// A check that does something on success is not used any more often than it is.
#include <cassert>
#include <cstdlib>
#include <mutex>
#include <vector>
static int steps;
static std::mutex guard;
static void (*hook)();
static void counted(cudaError_t status) { if (status) exit(1); ++steps; }
static void locked(cudaError_t status) { std::lock_guard<std::mutex> hold(guard); if (status) exit(1); }
static std::vector<int> history;
static void recorded(cudaError_t status) { history.push_back(status); if (status) exit(1); }
static void hooked(cudaError_t status, bool calls = true) { if (calls) hook(); if (status) exit(1); }
#define TALLIED(value) do { int code = (value); ++steps; if (code != cudaSuccess) exit(1); } while (0)
#define HOOKED(call) hooked(call)
static void plain(cudaError_t status, const char *file = __FILE__) {
  assert(file);
  if (status == cudaSuccess)
    return;
  ++steps;
  exit(1);
}
#define LOCKED(call) locked(call)
#define AFTER_LAUNCH() do { plain(cudaGetLastError()); if (hook) hook(); } while (0)
#define TRY(call) do { status = (call); if (status != cudaSuccess) goto done; } while (0)
__global__ void work() {}

static cudaError_t validate(int *data, int first) {
  cudaError_t status = cudaSuccess;
  TRY(cudaMemset(data, 0, 4));
  cudaMemset(data, 1, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: TRY(cudaMemset(data, 1, 4));
  status = first < 0 ? cudaErrorInvalidValue : cudaSuccess;
  cudaMemset(data, 2, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: if (cudaError_t failure = cudaMemset(data, 2, 4))
done:
  return status;
}
int main() {
  int *data;
  counted(cudaMalloc(&data, 4));
  counted(validate(data, 1));
  LOCKED(cudaDeviceSynchronize());
  LOCKED(cudaDeviceSynchronize());
  recorded(cudaDeviceSynchronize());
  HOOKED(cudaDeviceSynchronize());
  cudaError_t kept = cudaDeviceSynchronize();
  TALLIED(kept);
  plain(cudaDeviceSynchronize());
  work<<<1, 1>>>();
  AFTER_LAUNCH();
  work<<<1, 2>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-launch]
  // CHECK-FIXES: plain(cudaGetLastError());
  cudaFree(data);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: plain(cudaFree(data));
}
