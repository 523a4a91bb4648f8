// Finds the runs of a text that are worth replacing with a call.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace xcc::linker {

struct Token {
  uint32_t kind = 0;  // 0 equals nothing, not even itself
  uint32_t bytes = 0;
  bool is_call = false;  // at the end of a subroutine, a jump does for it and the return
};

struct Repeat {
  size_t length = 0;
  std::vector<size_t> starts;
};

// No two of the runs overlap. They are chosen greedily, by the bytes that they save.
std::vector<Repeat> choose_repeats(std::span<const Token> text);

}  // namespace xcc::linker
