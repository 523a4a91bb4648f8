// Builds a case as xcc, or for single passes xcc-opt, would.
#pragma once

#include <optional>

#include "compiler/pipeline/build.h"
#include "compiler/pipeline/pass.h"
#include "fuzz/oracles/case.h"

namespace xcc::fuzz {

// All of this throws what the compiler throws.
class Builder {
 public:
  // Runs the front end.
  explicit Builder(const Case& program);

  // Nothing for machine code.
  const std::optional<ir::Module>& module() const { return module_; }
  const SymbolTable& symbols() const { return module_ ? module_->symbols : machine_symbols_; }

  Options options_of(const Flags& flags) const;
  Build build(const Flags& flags, const Options& options) const;

 private:
  Build build_text(const std::string& text, Validation validation) const;

  const Case& program_;
  Target target_;
  std::optional<ir::Module> module_;
  SymbolTable machine_symbols_;
};

// A refuted step if there is one, and else the first that was not proved.
const Step* first_failure(const Report& report);

// Such as "the checker refutes 'sink' on 'main': ...".
std::string describe_failure(const Step& step);

std::string name_step(const std::string& pass, const std::string& function);

// What gcc needs to read the case's text as xcc does, from any folder.
Flags flags_for_gcc(const Case& program);

// The build's own flags, after those that all share.
Flags all_flags(const Case& program, const Flags& build);

// Whether it has a target, a layout or devices of its own, which the IR interpreter does not know.
bool needs_board(const Case& program);

// Throws UsageError if xcc would not take the case's flags, and InputError for a bad layout.
void check_flags(const Case& program);

}  // namespace xcc::fuzz
