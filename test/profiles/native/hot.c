#include <stdio.h>
#include <time.h>

static volatile unsigned sink;

__attribute__((always_inline)) static inline void inlined(void) {
  for (unsigned index = 0; index < 1000000; index++) sink = sink * 31 + index;
}

__attribute__((noinline)) void outer(void) { inlined(); }

int main(void) {
  while (clock() < CLOCKS_PER_SEC / 8) outer();
  // A signal that was on its way as the sleep began may wake it. A timer's would do so hundreds of times.
  int wakes = 0;
  for (struct timespec rest = {0, 100000000}; nanosleep(&rest, &rest) != 0;) wakes++;
  if (wakes > 10) puts("woken");
  return 7;
}
