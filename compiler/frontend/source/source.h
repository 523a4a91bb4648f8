// Source text, and places in it.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace xcc::c {

class SourceFile;
struct Expansion;

// Where a token is spelled. A token from the body of a macro also knows where that was used.
struct Location {
  const SourceFile* file = nullptr;
  uint32_t offset = 0;
  uint32_t length = 0;
  const Expansion* expansion = nullptr;

  // The place in the user's running text: the use of the outermost macro.
  Location outermost() const;
  Location just_after() const { return {file, offset + length, 1, expansion}; }
};

struct Expansion {
  std::string_view macro;
  Location use;
};

struct Position {
  std::string_view file;
  uint32_t line = 0;
  uint32_t column = 0;
};

// One inclusion of a file, without its byte-order mark, carriage returns and line splices.
class SourceFile {
 public:
  SourceFile(std::string path, std::string_view contents, Location included_at);

  const std::string& path() const { return path_; }
  std::string_view text() const { return text_; }
  Location included_at() const { return included_at_; }

  Position position(uint32_t offset) const;
  std::string_view line_around(uint32_t offset) const;
  // As #line does: gives a name and a number to the line after the one that holds `offset`.
  void renumber(uint32_t offset, std::string_view name, uint32_t line);

  // It has the dialect's spellings. A C header that a `.xc` file includes does not.
  bool is_xc = false;

 private:
  struct Numbering {
    uint32_t first_index;
    uint32_t first_line;
    std::string_view name;
  };

  uint32_t line_index(uint32_t offset) const;

  std::string path_;
  std::string text_;
  Location included_at_;
  std::vector<uint32_t> line_starts_{0};
  std::vector<Numbering> numberings_;
};

// Owns all that tokens and locations point to.
struct Sources {
  std::deque<SourceFile> files;
  std::deque<Expansion> expansions;
  std::deque<std::string> spellings;

  std::string_view keep(std::string text) { return spellings.emplace_back(std::move(text)); }
};

Position position_of(Location location);

// Whether a translation unit of this name is in the dialect.
bool is_xc_source(const std::string& path);

}  // namespace xcc::c
