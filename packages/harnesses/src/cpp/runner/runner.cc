// Serves the launch protocol from inside an executable of Google Benchmark.
//
// The loop's hooks are called from the library's header, as `patch-header.sed` leaves it. The linker sends calls of
// some of the library's functions to the others: see `hooks.ts`. In this file their names still mean the library's own.
#include <benchmark/benchmark.h>

#include "listing.h"
#include "loop.h"

namespace perfbot {
namespace {

/// What `BENCHMARK` registers. The class has moved between namespaces.
using Family = std::remove_pointer<decltype(benchmark::RegisterBenchmark(
    "", static_cast<void (*)(benchmark::State&)>(nullptr)))>::type;

void CallBenchmark(Family* family, benchmark::State& state);

/// Replaces a family's `Run`, in a copy of its table of virtual functions. No other hook sees a call begin and end.
struct Hooked {
  using Run = void (*)(Family*, benchmark::State&);
  /// In the Itanium ABI, `Run` follows the two destructors, and the offsets of bases lie before the table.
  static constexpr int kBefore = 8, kRun = 2, kSize = 96;

  Hooked(Family* hooked, const Hooked* earlier) : family(hooked), next(earlier) {
    Run*& own = *reinterpret_cast<Run**>(hooked);
    std::memcpy(table, own - kBefore, sizeof table);
    run = own[kRun];
    own = table + kBefore;
    own[kRun] = CallBenchmark;
  }

  const Family* family;
  const Hooked* next;
  Run run, table[kSize];
};

const char kCallRequest[] = "PERFBOT_CALL";

Shared shared;
const Hooked* families = nullptr;
thread_local Loop* own_loop = nullptr;
/// A benchmark with one thread may leave its loop to another, such as an executor's.
Loop* only_loop = nullptr;

Loop* CurrentLoop() { return own_loop != nullptr ? own_loop : only_loop; }

/// The name may be several families'. They run in turn, and all but one are passed over.
struct Choice {
  bool Takes(const Family* family) {
    pthread_mutex_lock(&mutex);
    if (chosen == nullptr && family != passed && namesakes-- == 0) chosen = family;
    passed = family;
    const bool takes = family == chosen;
    pthread_mutex_unlock(&mutex);
    return takes;
  }

  int namesakes = 0;
  const Family *chosen = nullptr, *passed = nullptr;
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
} choice;

/// These were members before they became functions.
template <class State>
auto Threads(const State& state, int /*preferred*/) -> decltype(state.threads()) {
  return state.threads();
}
template <class State>
int Threads(const State& state, long /*otherwise*/) {
  return state.threads;
}
template <class State>
auto ThreadIndex(const State& state, int /*preferred*/) -> decltype(state.thread_index()) {
  return state.thread_index();
}
template <class State>
int ThreadIndex(const State& state, long /*otherwise*/) {
  return state.thread_index;
}

void CallBenchmark(Family* family, benchmark::State& state) {
  if (shared.slicer.IsFinished() || !choice.Takes(family)) return state.SkipWithError("It is not wanted.");
  static const Hooked* const hooked = [family] {
    const Hooked* one = families;
    while (one->family != family) one = one->next;
    return one;
  }();
  const Settings settings = {static_cast<Count>(family->iterations_), Threads(state, 0), family->use_manual_time_,
                             family->use_real_time_};
  Loop own(shared, state, settings, ThreadIndex(state, 0) == 0);
  Loop*& current = settings.threads == 1 ? only_loop : own_loop;
  current = &own;
  hooked->run(family, state);
  current = nullptr;
  own.End();
  // Nothing else makes the library stop calling.
  if (shared.slicer.IsFinished()) state.SkipWithError("It is done.");
}

void* volatile shift;

/// Before `main`, which may start a child.
__attribute__((constructor(101))) void Prepare() {
  HideFromChildren(true);
  // What has been allocated so far decides how the benchmark's data lies in the cache's lines.
  if (const char* bytes = std::getenv("PERFBOT_HEAP_SHIFT")) shift = std::malloc(std::strtoul(bytes, nullptr, 10));
}

/// Only a build of the benchmarks' sources that is never timed can see what they give to `DoNotOptimize`.
void HandCallOver(const Request& request) {
  if (const char* program = std::getenv("PERFBOT_OUTPUTS_PROGRAM")) {
    setenv(kCallRequest, request.Line(), 1);
    HideFromChildren(false);
    execl(program, program, nullptr);
    Fail("The build that shows its values has failed.");
  }
  Outputs().Report();
}

void AnswerLoaded(const std::vector<Library::Benchmark>& all) {
  Answer answer;
  answer.Raw(R"({"type":"loaded","benchmarks":[)");
  for (const auto& one : all)
    answer.Text(&one == all.data() ? R"({"name":)" : R"(,{"name":)", one.Title().c_str()).Raw("}");
#ifdef __clang__
  answer.Text(R"(],"runtime":[)", "Clang " __clang_version__).Send("]}");
#else
  answer.Text(R"(],"runtime":[)", "GCC " __VERSION__).Send("]}");
#endif
}

const Library::Benchmark& Find(const std::vector<Library::Benchmark>& all, const Request& request) {
  for (const auto& one : all) {
    std::string json = R"("name":")";
    Escape(one.Title().c_str(), [&json](const char* part) { json += part; });
    if (request.Has((json + '"').c_str())) return one;
  }
  Fail("This launch has no benchmark of that name. Give it the same name in every launch.");
}

void Serve() {
  static Request request;
  Library library;
  const auto all = library.List();
  const char* handed_over = std::getenv(kCallRequest);
  if (handed_over != nullptr)
    request.Set(handed_over);
  else {
    AnswerLoaded(all);
    request.Read();
    if (request.Has(R"("type":"finish")")) return Answer().Send(R"({"type":"finished","warnings":[]})");
    if (request.Has(R"("type":"call")")) return HandCallOver(request);
  }
  const Library::Benchmark& wanted = Find(all, request);
  Library::Choose(wanted.name);
  // The library looks at the machine once, which must not pass for a set-up.
  benchmark::CPUInfo::Get();
  shared.slicer.Select(handed_over != nullptr);
  // One family may have a name twice, and then either will do.
  for (int namesakes = wanted.namesakes; choice.chosen == nullptr; namesakes--) {
    if (namesakes < 0) Fail("Google Benchmark did not call it.");
    choice.namesakes = namesakes;
    choice.passed = nullptr;
    library.RunChosen();
  }
  while (!shared.slicer.IsFinished()) library.RunChosen();
}

Loop& RunningLoop() {
  if (CurrentLoop() == nullptr) Fail("It has several threads, and its loop runs on none of them.");
  return *CurrentLoop();
}

}  // namespace
}  // namespace perfbot

extern "C" {

long long perfbot_grant(long /*fresh*/) { return perfbot::RunningLoop().Grant(0, 1); }
bool perfbot_keep_running(long long batch) { return perfbot::RunningLoop().KeepRunning(batch); }

void perfbot_note_output(const char* text) {
  if (perfbot::only_loop != nullptr) perfbot::shared.slicer.NoteOutput(text);
}

void perfbot_pause() {
  if (perfbot::Loop* loop = perfbot::CurrentLoop()) loop->Pause();
}

void perfbot_resume() {
  if (perfbot::Loop* loop = perfbot::CurrentLoop()) loop->Resume();
}

void perfbot_set_iteration_time(benchmark::State* /*state*/, double seconds) {
  perfbot::shared.slicer.manual_ps += static_cast<perfbot::Count>(seconds * 1e12 + 0.5);
}

void perfbot_fail_with_characters(benchmark::State* /*state*/, const char* message) {
  // A check after a loop that was cut short means nothing.
  if (!perfbot::shared.slicer.IsFinished()) perfbot::Fail("It reported an error.", message);
}

void perfbot_fail(benchmark::State* state, const std::string& message) {
  perfbot_fail_with_characters(state, message.c_str());
}

void perfbot_skip(benchmark::State* /*state*/, const std::string& message) {
  if (!perfbot::shared.slicer.IsFinished()) perfbot::Fail(message.c_str(), "", R"(,"isSkipped":true)");
}

void perfbot_do_nothing() {}

/// Its argument is a plain pointer, or one to a `unique_ptr`.
void* perfbot_register(void* argument) {
  auto* const original = reinterpret_cast<perfbot::Family* (*)(void*)>(&benchmark::internal::RegisterBenchmarkInternal);
  perfbot::Family* family = original(argument);
  perfbot::families = new perfbot::Hooked(family, perfbot::families);
  return family;
}

size_t perfbot_run() {
  static bool has_served = false;
  if (!has_served) perfbot::Serve();
  has_served = true;
  return 1;
}

int perfbot_main() {
  perfbot_run();
  return 0;
}
}
