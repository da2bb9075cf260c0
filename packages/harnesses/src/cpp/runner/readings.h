// Linux's clocks and counters.
#pragma once

#include <dirent.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <ctime>

#include "channel.h"

namespace perfbot {

inline Count Now(clockid_t clock = CLOCK_MONOTONIC) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

inline rusage Usage(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return usage;
}

struct ShortFile {
  explicit ShortFile(const char* path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    if (read(file, text, sizeof text - 1) < 0) text[0] = 0;
    close(file);
  }

  Count SecondNumber() const {
    const char* space = std::strchr(text, ' ');
    return space != nullptr ? std::strtoll(space, nullptr, 10) : 0;
  }

  char text[96] = {};
};

inline bool HasSchedstat() {
  static const bool has = ShortFile("/proc/thread-self/schedstat").text[0] != 0;
  return has;
}

inline Count OthersWaitNs() {
  static DIR* const threads = opendir("/proc/self/task");
  if (threads == nullptr) return 0;
  const long own = syscall(SYS_gettid);
  Count total = 0;
  rewinddir(threads);
  while (const dirent* entry = readdir(threads)) {
    const long thread = std::strtol(entry->d_name, nullptr, 10);
    if (thread == 0 || thread == own) continue;
    char path[64];
    std::snprintf(path, sizeof path, "/proc/self/task/%ld/schedstat", thread);
    total += ShortFile(path).SecondNumber();
  }
  return total;
}

struct Reading {
  void ReadCounters() {
    others_wait_ns = OthersWaitNs();
    child_faults = Usage(RUSAGE_CHILDREN).ru_minflt;
    sleeps = Usage(RUSAGE_SELF).ru_nvcsw;
    wait_ns = ShortFile("/proc/thread-self/schedstat").SecondNumber();
    const Count own_ns = Now(CLOCK_THREAD_CPUTIME_ID);
    others_cpu_ns = Now(CLOCK_PROCESS_CPUTIME_ID) - own_ns;
  }

  /// As Google Benchmark's own timer does, so that a pause leaves as much in the time as it does there.
  void ReadClocks() {
    wall_ns = Now();
    run_ns = Now(CLOCK_THREAD_CPUTIME_ID);
  }

  /// Adds the rise from one reading to another.
  void Add(const Reading& from, const Reading& to) {
    wall_ns += to.wall_ns - from.wall_ns;
    run_ns += to.run_ns - from.run_ns;
    others_cpu_ns += to.others_cpu_ns - from.others_cpu_ns;
    wait_ns += to.wait_ns - from.wait_ns;
    sleeps += to.sleeps - from.sleeps;
    others_wait_ns += to.others_wait_ns - from.others_wait_ns;
    child_faults += to.child_faults - from.child_faults;
  }

  void Report(Answer& answer) const {
    const auto positive = [](Count number) { return number > 0 ? number : 0; };
    answer.Number(R"({"cpuNs":)", positive(run_ns + others_cpu_ns)).Number(R"(,"runNs":)", run_ns);
    answer.Number(R"(,"waitNs":)", wait_ns).Number(R"(,"sleeps":)", sleeps);
    answer.Number(R"(,"othersWaitNs":)", positive(others_wait_ns)).Number(R"(,"childFaults":)", child_faults).Raw("}");
  }

  Count wall_ns = 0, run_ns = 0, others_cpu_ns = 0, wait_ns = 0, sleeps = 0, others_wait_ns = 0, child_faults = 0;
};

}  // namespace perfbot
