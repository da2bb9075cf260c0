// Asks the library for its benchmarks, and has it run one of them.
#pragma once

#include <benchmark/benchmark.h>

#include <map>
#include <sstream>

#include "channel.h"

namespace perfbot {

class Library : benchmark::BenchmarkReporter {
 public:
  struct Benchmark {
    std::string name;
    /// How many before it have the same name.
    int namesakes;

    std::string Title() const { return namesakes == 0 ? name : name + " [" + std::to_string(namesakes + 1) + "]"; }
  };

  Library() {
    SetOutputStream(&printed_);
    SetErrorStream(&ignored_);
    Set("--benchmark_out=");
  }

  std::vector<Benchmark> List() {
    Set("--benchmark_list_tests=true");
    RunChosen();
    Set("--benchmark_list_tests=false");
    std::vector<Benchmark> all;
    std::map<std::string, int> seen;
    for (std::string name; std::getline(printed_, name);) all.push_back({name, seen[name]++});
    return all;
  }

  static void Choose(const std::string& name) {
    std::string flag = "--benchmark_filter=^";
    for (const char one : name) {
      if (one == '^' || one == '\\')
        flag += {'\\', one};
      else if (std::strchr(".[]{}()*+?$|", one) != nullptr)
        flag += {'[', one, ']'};
      else
        flag += one;
    }
    Set(flag + "$");
  }

  size_t RunChosen() { return benchmark::RunSpecifiedBenchmarks(this, nullptr); }

 private:
  static void Set(std::string flag) {
    static char program[] = "benchmarks";
    char* arguments[] = {program, &flag[0], nullptr};
    int count = 2;
    benchmark::Initialize(&count, arguments);
  }

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}

  std::stringstream printed_, ignored_;
};

}  // namespace perfbot
