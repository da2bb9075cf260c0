#include <benchmark/benchmark.h>

static void Empty(benchmark::State& state) {
  for (auto _ : state) benchmark::ClobberMemory();
}
BENCHMARK(Empty)->Name("a+b");
BENCHMARK(Empty)->Name("aab");
