// What the user asks to see of a build. docs/inspection.md has the flags.
#pragma once

#include <set>
#include <string>

namespace xcc {

struct Inspection {
  bool prints_changes = false, prints_remarks = false, times_passes = false;
  std::string graph_file, smt_folder;  // each empty if it is not wanted
  std::set<std::string> passes;        // to look at; all, if it is empty
  std::set<std::string> functions;     // likewise

  bool asks_for_anything() const {
    return prints_changes || prints_remarks || times_passes || !graph_file.empty() ||
           !smt_folder.empty();
  }
};

}  // namespace xcc
