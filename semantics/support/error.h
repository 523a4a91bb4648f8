// How a tool fails: the kinds of error, and their exit statuses.
#pragma once

#include <functional>
#include <stdexcept>
#include <string_view>

namespace xcc {

// The exit statuses of every tool but the simulator.
enum ExitStatus : int {
  kSuccess = 0,
  kBadInput = 1,
  kWrongUsage = 2,
  kRefuted = 3,
  kNotProved = 4,
  kInternalError = 70,
};

// A fault in what the user gave us. The message is complete, with its place where it has one.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A command line that makes no sense.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A fault in xcc.
struct InternalError : std::logic_error {
  using std::logic_error::logic_error;
};

// Runs the body of a tool's main, and turns an exception into a message and an exit status.
int run_tool(std::string_view name, const std::function<int()>& body) noexcept;

}  // namespace xcc
