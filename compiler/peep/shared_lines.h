// Finds which of a file's constants, imports and other shared lines one part of it needs.
#pragma once

#include <map>

#include "compiler/peep/reading/listing.h"

namespace xcc::peep {

bool selects_segment(const Statement& statement);
bool imports_names(const Statement& statement);

class SharedLines {
 public:
  // `lines` are the statements that belong to no routine or variable.
  SharedLines(const Listing& listing, const std::vector<size_t>& lines);

  struct Excerpt {
    std::set<size_t> lines;
    std::set<std::string> names;  // that they mention
  };

  // Adds to a part's own lines. The first part also has the exports that belong to no other.
  Excerpt complete(std::vector<size_t> lines, bool is_first) const;

 private:
  void file_under_names(size_t line);

  const Listing& listing_;
  std::vector<size_t> in_every_part_, in_first_part_;
  std::map<std::string, std::vector<size_t>>
      by_name_;                    // the lines that define, import or export it
  std::vector<size_t> selectors_;  // for each statement, the latest line that names a segment
};

}  // namespace xcc::peep
