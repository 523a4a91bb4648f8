#include "sim/debug/terminal.h"

#include <editline/readline.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <memory>

namespace xcc::sim {

static std::optional<std::string> read_script_line() {
  std::string line;
  return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
}

// SIGINT is blocked and polled for, so there is no handler and no flag for one to set.
Console standard_console() {
  if (isatty(STDIN_FILENO) == 0) return {read_script_line};
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  sigprocmask(SIG_BLOCK, &interrupt, nullptr);
  const auto was_interrupted = [interrupt] {
    const timespec no_wait{};
    return sigtimedwait(&interrupt, nullptr, &no_wait) == SIGINT;
  };
  const auto prompt = [=, last = std::string()]() mutable -> std::optional<std::string> {
    const std::unique_ptr<char, void (*)(void*)> line(readline("(xcc) "), std::free);
    was_interrupted();  // at the prompt, it must not stop the next run
    if (line == nullptr) return std::nullopt;
    if (*line != '\0') {
      last = line.get();
      add_history(line.get());
    }
    return last;
  };
  return {prompt, was_interrupted};
}

}  // namespace xcc::sim
