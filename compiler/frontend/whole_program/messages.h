// Errors and warnings about a linked program, whose IR has lines but no columns.
#pragma once

#include "compiler/frontend/options.h"
#include "compiler/frontend/source/warnings.h"
#include "semantics/ir/ir.h"

namespace xcc::c {

// "FILE:LINE", or "xcc" where that is not known.
std::string place_of(const ir::Module& program, SourceLine line);

class Messages {
 public:
  Messages(const ir::Module& program, const FrontendOptions& options)
      : program_(program), options_(options), settings_(options.warning_flags) {}

  Messages& error(SourceLine line, std::string_view text);
  Messages& warning(Warning kind, SourceLine line, std::string_view text);
  // Adds to the last message.
  void note(SourceLine line, std::string_view text);

  // Throws InputError if there are errors, and otherwise hands the warnings over.
  void flush();

 private:
  void add(SourceLine line, std::string_view severity, std::string_view text);

  const ir::Module& program_;
  const FrontendOptions& options_;
  WarningSettings settings_;
  std::string text_;
  bool has_errors_ = false;
  bool last_was_shown_ = false;
};

}  // namespace xcc::c
