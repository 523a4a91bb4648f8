// Links a machine program in a test, and asks the image check about it.
#pragma once

#include <gtest/gtest.h>

#include "compiler/link/linker.h"
#include "compiler/tests/machine_text.h"
#include "verifier/image/image_check.h"

namespace xcc {

// A link whose every part a test can then spoil.
struct Linked {
  explicit Linked(const std::string& text, Target machine = builtin_target("atari"),
                  const Options& options = {})
      : program(program_of(text)),
        target(std::move(machine)),
        image(link(program, target, options)) {}

  std::string verdict() const { return verdict_on(write_image(image)); }
  std::string verdict_on(const std::string& file) const {
    const auto [step, result] = verifier::check_image(program, file, image, target,
                                                      {target.nmi_handler, target.irq_handler})
                                    .back();
    return result.verdict == verifier::Verdict::proved ? "proved"
                                                       : fmt::format("{}: {}", step, result.reason);
  }

  SymbolId id(std::string_view name) const {
    return SymbolId(std::ranges::find(program.symbols, name, &Symbol::name) -
                    program.symbols.begin());
  }
  uint16_t& address(std::string_view name) {
    return std::ranges::find(image.placements, name, &Placement::name)->address;
  }
  mir::Function& function(std::string_view name) { return program.functions.at(id(name)); }

  // Replaces the first run of these bytes in the file.
  Linked& patch(const std::vector<uint8_t>& old_bytes, const std::vector<uint8_t>& new_bytes) {
    for (Segment& segment : image.segments) {
      const auto found = std::ranges::search(segment.bytes, old_bytes);
      if (found.empty()) continue;
      std::ranges::copy(new_bytes, found.begin());
      return *this;
    }
    ADD_FAILURE() << "the file has no such bytes";
    return *this;
  }

  // Links again, as a linker would that gave `@b` the address of `@a`.
  Linked& share() {
    mir::Program merged = program;
    const auto rename = [&](SymbolId& symbol) { symbol = symbol == id("b") ? id("a") : symbol; };
    for (auto& [symbol, fn] : merged.functions) {
      for (mir::Inst& inst : fn.code) rename(inst.operand.symbol);
    }
    merged.symbols[id("a")].in_zero_page = true;
    image = link(merged, target);
    std::erase_if(image.placements, [](const Placement& p) { return p.name == "b"; });
    image.placements.push_back({.symbol = id("b"), .address = address("a")});
    return *this;
  }

  mir::Program program;
  Target target;
  Image image;
};

// The link was proved before the change, and is refused for this reason after it.
template <class Change>
void expect_refused(Linked linked, std::string_view reason, const Change& change) {
  SCOPED_TRACE(reason);
  EXPECT_EQ(linked.verdict(), "proved");
  change(linked);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, std::string(reason), linked.verdict());
}

inline auto patching(const std::vector<uint8_t>& old_bytes, const std::vector<uint8_t>& new_bytes) {
  return [=](Linked& linked) { linked.patch(old_bytes, new_bytes); };
}

}  // namespace xcc
