#include "compiler/frontend/whole_program/messages.h"

#include <fmt/core.h>

#include <utility>

#include "semantics/support/error.h"

namespace xcc::c {

std::string place_of(const ir::Module& program, SourceLine line) {
  if (line.line == 0 || line.file >= program.files.size()) return "xcc";
  return fmt::format("{}:{}", program.files[line.file], line.line);
}

void Messages::add(SourceLine line, std::string_view severity, std::string_view text) {
  text_ += fmt::format("{}: {}: {}\n", place_of(program_, line), severity, text);
  last_was_shown_ = true;
}

Messages& Messages::error(SourceLine line, std::string_view text) {
  has_errors_ = true;
  add(line, "error", text);
  return *this;
}

Messages& Messages::warning(Warning kind, SourceLine line, std::string_view text) {
  last_was_shown_ = false;
  if (options_.is_silent || !settings_.is_enabled(kind)) return *this;
  if (settings_.is_error(kind))
    return error(line, fmt::format("{} [-Werror={}]", text, name_of(kind)));
  add(line, "warning", fmt::format("{} [-W{}]", text, name_of(kind)));
  return *this;
}

void Messages::note(SourceLine line, std::string_view text) {
  if (last_was_shown_) add(line, "note", text);
}

void Messages::flush() {
  if (has_errors_) throw InputError(text_);
  if (options_.print_warnings && !text_.empty()) options_.print_warnings(std::exchange(text_, {}));
}

}  // namespace xcc::c
