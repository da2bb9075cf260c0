#include <benchmark/benchmark.h>

#include "work.h"

static void Repeat(benchmark::State& state, unsigned (*work)(unsigned)) {
  for (auto _ : state) {
    unsigned result = 0;
    for (int unit = 0; unit < units; unit++) result = work(result);
    benchmark::DoNotOptimize(&result);
  }
}

static void Once(benchmark::State& state) {
  unsigned result = 1;
  for (auto _ : state) benchmark::DoNotOptimize(result = Tiny(result));
}

BENCHMARK(Once)->Name("tiny");
BENCHMARK_CAPTURE(Repeat, , Arithmetic)->Name("arithmetic");
BENCHMARK_CAPTURE(Repeat, , Fractions)->Name("fractions");
BENCHMARK_CAPTURE(Repeat, , Strings)->Name("strings");
BENCHMARK_CAPTURE(Repeat, , Sorting)->Name("sorting");
BENCHMARK_CAPTURE(Repeat, , Allocation)->Name("allocation");
BENCHMARK_CAPTURE(Repeat, , Lookups)->Name("lookups");
BENCHMARK_CAPTURE(Repeat, , Memory)->Name("memory");
