// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// Plain host code clears a record up to a member with the size of its head.
#include <cstdio>
#include <cstdlib>
#include <cstring>
struct Head {
  int used, flags;
};
struct Record {
  Head head;
  int id;
};
int main() {
  Record r = {{1, 2}, 77};
  memset(&r, 0, sizeof(Head));
  if (r.head.used || r.id != 77)
    return 1;
  puts("ok");
}
