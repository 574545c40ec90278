#include <cstdio>

int main(int argc, char **) {
  float field[4 << 20];
  for (int i = 0; i < 4 << 20; ++i)
    field[i] = argc;
  printf("%g\n", field[argc]);
}
