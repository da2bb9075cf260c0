#include <benchmark/benchmark.h>

using Loop = unsigned(const unsigned char*, unsigned);
Loop Sum, Words, Length;

static void Run(benchmark::State& state, Loop loop) {
  std::vector<unsigned char> text(1001, 'a');
  for (size_t index = 0; index < text.size(); index += 8) text[index] = ' ';
  text.back() = 0;
  for (auto _ : state) loop(text.data(), 1000);
}

BENCHMARK_CAPTURE(Run, sum, Sum);
BENCHMARK_CAPTURE(Run, words, Words);
BENCHMARK_CAPTURE(Run, length, Length);
