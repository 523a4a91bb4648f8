#include "fuzz/support/child.h"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>
#include <utility>

namespace xcc::fuzz {

// An exception aborts the child; it must never unwind into the parent's code.
[[noreturn]] static void run_job(const std::function<std::string()>& job, unsigned seconds,
                                 int output) noexcept {
  alarm(seconds);
  const std::string text = job();
  alarm(0);
  FILE* stream = fdopen(output, "w");
  std::fwrite(text.data(), 1, text.size(), stream);
  _exit(std::fclose(stream) == 0 ? 0 : 1);
}

Child::Child(const std::function<std::string()>& job, unsigned seconds) {
  std::array<int, 2> ends{};
  id_ = pipe(ends.data()) == 0 ? fork() : -1;
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (id_ == 0) run_job(job, seconds, ends[1]);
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
  if (!WIFSIGNALED(status)) return {Result::End::crashed, "it ended early"};
  if (WTERMSIG(status) == SIGALRM) return {Result::End::timed_out, "it ran out of time"};
  return {Result::End::crashed, strsignal(WTERMSIG(status))};
}

}  // namespace xcc::fuzz
