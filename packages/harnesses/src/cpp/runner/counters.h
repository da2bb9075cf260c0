// The counters that one call of a benchmark has set, worked out as Google Benchmark does.
#pragma once

#include <benchmark/benchmark.h>

#include <climits>

#include "channel.h"

namespace perfbot {

class Counters {
 public:
  void Clear() { count_ = 0; }

  /// Once for each thread.
  void Add(const benchmark::State& state) {
    for (const auto& named : state.counters) {
      Counter* same = counters_;
      while (same < counters_ + count_ && std::strncmp(same->name, named.first.c_str(), kLongestName) != 0) same++;
      if (same == counters_ + kMost || named.first.empty()) continue;
      if (same == counters_ + count_) {
        std::snprintf(same->name, sizeof same->name, "%s", named.first.c_str());
        same->flags = static_cast<int>(named.second.flags);
        same->value = 0;
        count_++;
      }
      same->value += named.second.value;
    }
  }

  void Finish(Count iterations, int threads) {
    for (Counter* one = counters_; one < counters_ + count_; one++) {
      if (one->Is(kIterationInvariant)) one->value *= static_cast<double>(iterations * threads);
      if (one->Is(kAverageOfIterations)) one->value /= static_cast<double>(iterations * threads);
      if (one->Is(kAverageOfThreads)) one->value /= threads;
      if (one->Is(kRate)) one->value /= static_cast<double>(iterations);
    }
  }

  /// Those of `SetBytesProcessed` and `SetItemsProcessed` follow from the time.
  bool HasOwn() const {
    for (const Counter* one = counters_; one < counters_ + count_; one++)
      if (std::strcmp(one->name, "bytes_per_second") != 0 && std::strcmp(one->name, "items_per_second") != 0)
        return true;
    return false;
  }

  void Report(Answer& answer, double iterations_a_second) const {
    const char* opening = R"({"name":)";
    answer.Raw(R"(,"metrics":[)");
    for (const Counter* one = counters_; one < counters_ + count_; one++) {
      double value = one->Is(kRate) ? one->value * iterations_a_second : one->value;
      if (one->Is(kInverted)) value = 1 / value;
      if (!__builtin_isfinite(value)) continue;
      answer.Text(opening, one->name).Fraction(R"(,"value":)", value).Raw("}");
      opening = R"(,{"name":)";
    }
    answer.Raw("]");
  }

 private:
  /// Old releases have only the first two.
  enum Flag {
    kRate = 1,
    kAverageOfThreads = 2,
    kIterationInvariant = 4,
    kAverageOfIterations = 8,
    kInverted = INT_MIN
  };
  static constexpr int kMost = 32, kLongestName = 50;

  struct Counter {
    bool Is(Flag flag) const { return (flags & flag) != 0; }

    char name[kLongestName + 1];
    int flags;
    double value;
  };

  Counter counters_[kMost] = {};
  int count_ = 0;
};

}  // namespace perfbot
