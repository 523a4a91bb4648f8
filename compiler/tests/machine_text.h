// Short ways to write machine programs and targets in tests.
#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "compiler/link/target.h"
#include "compiler/support/embedded.h"
#include "semantics/mir/text.h"

namespace xcc {

// The Atari's layout, with one piece of its text replaced.
inline Target atari_with(std::string_view old_text, std::string_view new_text) {
  std::string text(embedded_files().at("targets/atari.toml"));
  return parse_target(text.replace(text.find(old_text), old_text.size(), new_text), "t.toml");
}

// In these programs a `|` ends a line.
inline mir::Program program_of(std::string text) {
  std::ranges::replace(text, '|', '\n');
  return mir::parse("mir 1\nentry @main\n" + text, "test.mir");
}

// `form` gets each number from 0, and the one after it.
inline std::string repeated(std::string_view form, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(form), i, i + 1);
  return text;
}

}  // namespace xcc
