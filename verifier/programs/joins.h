// Where the ways out of a branch of machine code meet again, with nothing observable in between.
#pragma once

#include <functional>
#include <optional>

#include "semantics/mir/mir.h"
#include "verifier/terms/flat_map.h"

namespace xcc::verifier {

class Joins {
 public:
  // `position_of` gives where a label stands, or nothing for one that a merge may not pass.
  using Labels = std::function<std::optional<uint32_t>(mir::LabelId)>;
  Joins(const mir::Function& fn, Labels position_of)
      : fn_(fn), position_of_(std::move(position_of)) {}

  // The position of the first label that every path from this instruction comes to.
  std::optional<uint32_t> from(uint32_t position);

 private:
  std::optional<uint32_t> find(uint32_t position);

  const mir::Function& fn_;
  Labels position_of_;
  FlatMap<uint32_t, std::optional<uint32_t>> found_;
};

}  // namespace xcc::verifier
