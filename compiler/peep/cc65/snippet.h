// Short runs of code, written on one line: "bcc l | inx | l: | sta ptr1+1".
#pragma once

#include <string>
#include <vector>

#include "semantics/mir/mir.h"

namespace xcc::peep {

struct Item {
  // A name of one letter is a variable. Others are areas and routines of the profile.
  std::string name;
  mir::Inst inst;       // with a number, or with what is added to the name
  bool is_gap = false;  // written `...`

  bool has_variable() const { return name.size() == 1; }
  bool has_label() const {
    return inst.kind == mir::Inst::Kind::label || inst.mode == mir::Mode::relative;
  }
};

std::vector<Item> parse_snippet(std::string_view text);

}  // namespace xcc::peep
