// Launches with spaced brackets or braces are found, and keep their spelling.
// RUN: %check-rule %s unchecked-launch
template <class T> struct Box;
template <class T> int operator<<(Box<T>, int);
template <class T> struct Box {
  friend int operator<< <T>(Box<T>, int);
};
template <class T> __global__ void fill(T *) {}

void spaced(int *p) {
  fill<int> << <1, (64 >> 1) >> > (p);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-launch]
  // CHECK-FIXES: fill<int> << <1, (64 >> 1) >> > (p);
  // CHECK-FIXES-NEXT: {{cuda.*LastError}}()
}

void braced(int *p) {
  fill<<<{2, 2}, {4, 4}>>>(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-launch]
  // CHECK-FIXES: fill<<<{2, 2}, {4, 4}>>>(p);
  // CHECK-FIXES-NEXT: {{cuda.*LastError}}()
}
