#include <stdio.h>
#include <time.h>

static volatile unsigned sink;

__attribute__((always_inline)) static inline void inlined(void) {
  for (unsigned index = 0; index < 1000000; index++) sink = sink * 31 + index;
}

__attribute__((noinline)) void outer(void) { inlined(); }

int main(void) {
  while (clock() < CLOCKS_PER_SEC / 8) outer();
  if (nanosleep(&(struct timespec){0, 100000000}, NULL) != 0) puts("woken");
  return 7;
}
