// Short ways to write machine programs and targets in tests.
#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "compiler/link/target.h"
#include "compiler/support/embedded.h"
#include "semantics/mir/text.h"

namespace xcc {

// The text of a built-in layout, with one piece replaced.
inline std::string layout_with(std::string_view name, std::string_view old_text,
                               std::string_view new_text) {
  std::string text(embedded_files().at(fmt::format("targets/{}.toml", name)));
  return text.replace(text.find(old_text), old_text.size(), new_text);
}

inline Target target_with(std::string_view name, std::string_view old_text,
                          std::string_view new_text) {
  return parse_target(layout_with(name, old_text, new_text), "t.toml");
}

inline Target atari_with(std::string_view old_text, std::string_view new_text) {
  return target_with("atari", old_text, new_text);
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
