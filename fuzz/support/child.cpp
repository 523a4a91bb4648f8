#include "fuzz/support/child.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>
#include <utility>

#include "semantics/support/error.h"

namespace xcc::fuzz {

static constexpr size_t kBreadcrumbSize = 4096;
static constexpr int kFailed = 1, kTroubled = 2;

void Child::allow(unsigned seconds) {
  const itimerval timer{.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

// A runaway job gets std::bad_alloc before it starves the others, and a crash leaves no core file.
static void confine(pid_t parent, unsigned seconds) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(kFailed);
  for (const int stop : {SIGINT, SIGTERM}) std::signal(stop, SIG_IGN);
  constexpr rlim_t kMostBytes = rlim_t{8} << 30;
  constexpr rlimit kMemory{kMostBytes, kMostBytes}, kNothing{};
  setrlimit(RLIMIT_DATA, &kMemory);
  setrlimit(RLIMIT_CORE, &kNothing);
  Child::allow(seconds);
}

// No exception may unwind into the parent's code.
[[noreturn]] static void run_job(const std::function<std::string()>& job, int output) noexcept {
  std::string text;
  int status = 0;
  try {
    text = job();
  } catch (const InputError& error) {
    text = error.what();
    status = kTroubled;
  } catch (const std::exception& error) {
    text = error.what();
    status = kFailed;
  }
  FILE* stream = fdopen(output, "w");
  std::fwrite(text.data(), 1, text.size(), stream);
  _exit(std::fclose(stream) == 0 ? status : kFailed);
}

Child::Child(const std::function<std::string()>& job, unsigned seconds) {
  const pid_t parent = getpid();
  std::array<int, 2> ends{};
  id_ = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (id_ == 0) {
    confine(parent, seconds);
    run_job(job, ends[1]);
  }
  close(ends[1]);
  output_ = ends[0];
}

Child::~Child() {
  close(output_);
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

Child::Result Child::wait() {
  std::string text;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = read(output_, buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), count);
  }
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  if (status == 0) return {Result::End::finished, text};
  if (WIFEXITED(status) && WEXITSTATUS(status) == kTroubled) return {Result::End::troubled, text};
  if (WIFEXITED(status)) return {Result::End::crashed, text.empty() ? "it ended early" : text};
  if (WTERMSIG(status) == SIGPROF) return {Result::End::timed_out, "it ran out of time"};
  if (WTERMSIG(status) == SIGKILL) return {Result::End::killed, "it was killed"};
  return {Result::End::crashed, strsignal(WTERMSIG(status))};
}

Breadcrumb::Breadcrumb()
    : shared_(static_cast<char*>(mmap(nullptr, kBreadcrumbSize, PROT_READ | PROT_WRITE,
                                      MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
  if (shared_ == MAP_FAILED) throw std::bad_alloc();
}

Breadcrumb::~Breadcrumb() { munmap(shared_, kBreadcrumbSize); }

void Breadcrumb::write(std::string_view text) {
  shared_[text.copy(shared_, kBreadcrumbSize - 1)] = '\0';
}

}  // namespace xcc::fuzz
