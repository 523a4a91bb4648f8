// Collects the errors and warnings of one translation unit, each with its line and a caret.
#pragma once

#include <fmt/core.h>

#include <string>

#include "compiler/frontend/options.h"
#include "compiler/frontend/source/source.h"
#include "compiler/frontend/source/warnings.h"

namespace xcc::c {

// Unwinds to the next directive, statement or declaration, once an error has been reported.
struct Abandoned {};

class Diagnostics {
 public:
  explicit Diagnostics(const FrontendOptions& options);

  template <class... Args>
  Diagnostics& error(Location where, fmt::format_string<Args...> text, Args&&... args) {
    return add_error(where, fmt::vformat(text, fmt::make_format_args(args...)));
  }
  template <class... Args>
  Diagnostics& warning(Warning kind, Location where, fmt::format_string<Args...> text,
                       Args&&... args) {
    return add_warning(kind, where, fmt::vformat(text, fmt::make_format_args(args...)));
  }
  // An error after which the construct at hand makes no sense.
  template <class... Args>
  [[noreturn]] void fail(Location where, fmt::format_string<Args...> text, Args&&... args) {
    error(where, text, std::forward<Args>(args)...);
    throw Abandoned{};
  }
  // An error after which the unit makes no sense.
  template <class... Args>
  [[noreturn]] void fatal(Location where, fmt::format_string<Args...> text, Args&&... args) {
    error(where, text, std::forward<Args>(args)...).stop();
  }

  // From here on, what older compilers let through is not an error unless a flag says so.
  void allow_old_style();

  // For -Wpedantic. It says nothing of xcc's own headers and macros.
  void extension(Location where, std::string_view what);

  // These add to the last message.
  void note(std::string_view text);
  void note(Location where, std::string_view text);

  void stop_on_errors() const;
  // Ends the unit: throws if it had errors, and otherwise hands its warnings over.
  void finish() const;

  // While this is above zero the code is not evaluated, so its arithmetic draws no warnings.
  unsigned unevaluated = 0;

 private:
  Diagnostics& add_error(Location where, std::string_view text);
  Diagnostics& add_warning(Warning kind, Location where, std::string_view text);
  void add(std::string_view severity, Location where, std::string_view text);
  [[noreturn]] void stop() const;

  const FrontendOptions& options_;
  WarningSettings warnings_;
  std::string output_;
  size_t error_count_ = 0;
  bool last_was_shown_ = false;
};

// Adds to a counter for as long as it lives.
class Raised {
 public:
  explicit Raised(unsigned& counter, bool applies = true) : counter_(counter), step_(applies) {
    counter_ += step_;
  }
  Raised(const Raised&) = delete;
  ~Raised() { counter_ -= step_; }

 private:
  unsigned& counter_;
  unsigned step_;
};

// One level of a recursive descent. It refuses input that would overflow our stack.
class Nested : Raised {
 public:
  Nested(unsigned& depth, Diagnostics& diagnostics, Location where);
};

}  // namespace xcc::c
