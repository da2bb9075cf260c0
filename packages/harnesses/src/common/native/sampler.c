// Samples the stacks of the program into which it is preloaded, where perf is not to be had.
//
// The kernel's timers of CPU time tick too seldom, and those of the clock would cut sleeps short. So the process forks.
// The child goes on as the program, and the parent signals those of its threads that are running. One that falls
// asleep just then is woken, once.
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <unwind.h>

enum { PAUSE_NS = 400000, MOST_FRAMES = 128, MOST_TEXT = 1 << 16, LAST_CHANNEL = 6 };

static int output;
static char executable[4096];
/** One thread at a time writes a sample here, since its own stack may be small. */
static char text[MOST_TEXT];
static char is_writing;

struct Sample {
  size_t length;
  int frames;
  ElfW(Addr) address;
};

static int add_frame(struct dl_phdr_info* module, size_t size, void* data) {
  (void)size;
  struct Sample* sample = data;
  for (int index = 0; index < module->dlpi_phnum; index++) {
    const ElfW(Phdr)* segment = &module->dlpi_phdr[index];
    const ElfW(Addr) within = sample->address - module->dlpi_addr - segment->p_vaddr;
    if (segment->p_type != PT_LOAD || within >= segment->p_memsz) continue;
    const size_t room = sizeof text - sample->length;
    const int length =
        snprintf(text + sample->length, room, "\t%lx (%s)\n", (unsigned long)(within + segment->p_offset),
                 module->dlpi_name[0] ? module->dlpi_name : executable);
    if (length > 0 && (size_t)length < room) sample->length += (size_t)length;
    return 1;
  }
  return 0;
}

static _Unwind_Reason_Code visit(struct _Unwind_Context* context, void* data) {
  struct Sample* sample = data;
  int is_interrupted = 0;
  const ElfW(Addr) address = _Unwind_GetIPInfo(context, &is_interrupted);
  // The handler's own frames come first.
  if (sample->frames == 0 && !is_interrupted) return _URC_NO_REASON;
  // A return address may already belong to the next line, or function.
  sample->address = is_interrupted ? address : address - 1;
  dl_iterate_phdr(add_frame, sample);
  return ++sample->frames < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/** Writes as `perf script --fields time,ip,dso` does. */
static void take_sample(int signal) {
  (void)signal;
  if (__atomic_test_and_set(&is_writing, __ATOMIC_ACQUIRE)) return;
  const int saved = errno;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  struct Sample sample = {(size_t)snprintf(text, sizeof text, "%ld.%09ld:\n", (long)now.tv_sec, now.tv_nsec), 0, 0};
  _Unwind_Backtrace(visit, &sample);
  (void)!write(output, text, sample.length);
  errno = saved;
  __atomic_clear(&is_writing, __ATOMIC_RELEASE);
}

static int is_running(DIR* threads, const char* thread) {
  char path[300], status[128];
  snprintf(path, sizeof path, "%s/stat", thread);
  const int file = openat(dirfd(threads), path, O_RDONLY);
  if (file < 0) return 0;
  const ssize_t length = read(file, status, sizeof status - 1);
  close(file);
  status[length > 0 ? length : 0] = 0;
  const char* end_of_name = strrchr(status, ')');
  return end_of_name && strncmp(end_of_name, ") R", 3) == 0;
}

static _Noreturn void watch(pid_t program) {
  for (int channel = 3; channel <= LAST_CHANNEL; channel++) close(channel);
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/task", program);
  DIR* threads = opendir(path);
  int status = 0;
  while (waitpid(program, &status, threads ? WNOHANG : 0) == 0) {
    nanosleep(&(struct timespec){0, PAUSE_NS}, NULL);
    rewinddir(threads);
    for (const struct dirent* thread; (thread = readdir(threads));)
      if (thread->d_name[0] != '.' && is_running(threads, thread->d_name))
        syscall(SYS_tgkill, program, strtol(thread->d_name, NULL, 10), SIGURG);
  }
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

__attribute__((constructor)) static void start(void) {
  const char* path = getenv("PERFBOT_STACKS");
  if (!path) return;
  output = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
  unsetenv("PERFBOT_STACKS");
  if (output < 0 || readlink("/proc/self/exe", executable, sizeof executable - 1) < 0) return;
  // The unwinder sets itself up at its first use, which must not be in a handler.
  _Unwind_Backtrace(visit, &(struct Sample){0, 0, 0});
  // Unlike SIGPROF, this signal does no harm to a program that has replaced itself by another.
  sigaction(SIGURG, &(struct sigaction){.sa_handler = take_sample, .sa_flags = SA_RESTART}, NULL);
  const pid_t program = fork();
  if (program > 0) watch(program);
}
