#include "fuzz/support/process.h"

#include <dlfcn.h>
#include <sched.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>

#include "compiler/support/digest.h"

namespace xcc::fuzz {

unsigned count_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

int64_t microseconds_used() {
  int64_t total = 0;
  for (const int who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval time : {usage.ru_utime, usage.ru_stime})
      total += time.tv_sec * 1'000'000 + time.tv_usec;
  }
  return total;
}

// The linker puts its build ID, a hash of the whole program, on the first page.
std::string build_digest() {
  constexpr size_t kPageSize = 4096;
  Dl_info program{};
  dladdr(reinterpret_cast<void*>(&build_digest), &program);
  return sha256({static_cast<const char*>(program.dli_fbase), kPageSize});
}

std::function<bool()> watch_for_stop() {
  static std::atomic<bool> is_stopped = false;
  struct sigaction action{};
  action.sa_handler = [](int) { is_stopped = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  return [] { return is_stopped.load(); };
}

}  // namespace xcc::fuzz
