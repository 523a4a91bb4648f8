// Hands out addresses so that what runs often does not cross a page, where a cycle is lost.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/link/target.h"

namespace xcc::linker {

inline constexpr int64_t kPage = 256;
inline constexpr uint64_t kAddressSpace = 0x10000;

// Offsets that should share a page, and the cycles that are lost if they do not.
struct Span {
  int64_t first = 0, last = 0;
  double cost = 0;
  bool is_required = false;
};

struct Piece {
  uint64_t size = 0;
  std::vector<Span> spans;
  bool is_indexed = false;  // so the 6502 can make a dummy read 256 bytes below any byte of it
  uint64_t alignment = 1;
};

class Arena {
 public:
  // A tight arena leaves gaps only for required spans and for dummy reads.
  Arena(uint64_t start, const Target& target, bool is_tight)
      : end_(start), target_(target), is_tight_(is_tight) {}

  // Gives nothing if the piece would end beyond the limit.
  std::optional<uint64_t> place(const Piece& piece, uint64_t limit = UINT64_MAX);
  uint64_t end() const { return end_; }

 private:
  struct Gap {
    uint64_t start, size;
  };

  bool can_read_io(const Piece& piece, uint64_t address) const;

  uint64_t end_;
  const Target& target_;
  bool is_tight_;
  std::vector<Gap> gaps_;
};

}  // namespace xcc::linker
