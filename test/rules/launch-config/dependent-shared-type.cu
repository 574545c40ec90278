// The shared array's type is spelled as the kernel's template spells it.
// RUN: %check-rule %s launch-config
template <class T> struct Wide { using type = long long; };
template <class T> __global__ void stage(const T *in) {
  extern __shared__ typename Wide<T>::type partial[];
  partial[threadIdx.x] = in[threadIdx.x];
}
template <class T> void run(const T *in, unsigned threads) {
  typename Wide<T>::type total = 0;
  stage<T><<<1, threads, threads * sizeof(T)>>>(in);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[launch-config]
  // CHECK-FIXES: threads * sizeof(typename Wide<T>::type)>>>
}
void start(const short *in, unsigned threads) { run(in, threads); }
