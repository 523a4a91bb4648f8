#include "semantics/ca65/packages.h"

#include <fmt/core.h>

#include "semantics/ca65/line.h"

namespace xcc::ca65 {

// Each name, with the instructions that come before the last, and the mnemonic of the last.
static std::string generic_macros() {
  constexpr std::string_view kMacros[][3] = {
      {"add", "clc", "adc"}, {"sub", "sec", "sbc"},     {"bge", "", "bcs"},
      {"blt", "", "bcc"},    {"bgt", "beq *+4", "bcs"}, {"ble", "beq operand", "bcc"},
      {"bnz", "", "bne"},    {"bze", "", "beq"}};
  std::string text;
  for (const auto& [name, before, last] : kMacros) {
    text += fmt::format(
        ".macro {0} operand, index\n{1}\n"
        ".ifblank index\n{2} operand\n.else\n{2} operand, index\n.endif\n.endmacro\n",
        name, before, last);
  }
  return text;
}

// Only a branch backwards can be known to reach.
static std::string long_branch_macros() {
  constexpr std::string_view kConditions[] = {"eq", "ne", "mi", "pl", "cs", "cc", "vs", "vc"};
  std::string text;
  for (size_t i = 0; i < std::size(kConditions); ++i) {
    text += fmt::format(
        ".macro j{0} target\n"
        ".ifconst * - (target)\n.if * + 2 - (target) <= 127\nb{0} "
        "target\n.exitmacro\n.endif\n.endif\n"
        "b{1} * + 5\njmp target\n.endmacro\n",
        kConditions[i], kConditions[i ^ 1]);
  }
  return text;
}

File macro_package(const std::string& name) {
  if (name == "generic") return {"<generic>", generic_macros()};
  if (name == "longbranch") return {"<longbranch>", long_branch_macros()};
  throw Mistake{"the only packages of macros are 'generic' and 'longbranch'"};
}

}  // namespace xcc::ca65
