#include "fuzz/support/process.h"

#include <dlfcn.h>
#include <sched.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <ctime>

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
  static std::atomic<std::time_t> stopped_at = 0;
  const auto note = [](int signal) {
    const std::time_t now = std::time(nullptr);
    if (stopped_at == 0) stopped_at = now;
    // `timeout` sends its signal twice at once, which is no sign of impatience.
    if (now - stopped_at <= 1) return;
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  };
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, note);
  return [] { return stopped_at != 0; };
}

}  // namespace xcc::fuzz
