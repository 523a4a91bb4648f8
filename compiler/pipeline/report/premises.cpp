#include "compiler/pipeline/report/premises.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "semantics/image/memory_map.h"
#include "semantics/ir/handlers.h"

namespace xcc {

static std::vector<std::string> find_trusted(const mir::Program& program, const Image& image) {
  std::set<std::string> routines;
  for (const Placement& placement : image.placements) {
    if (!program.symbols.contains(placement.symbol)) continue;
    // A segment is named FILE:SEGMENT.
    if (program.symbols[placement.symbol].assembled)
      routines.insert("asm:" + placement.name.substr(0, placement.name.rfind(':')));
    const auto fn = program.functions.find(placement.symbol);
    if (fn == program.functions.end()) continue;
    if (fn->second.is_runtime &&
        (placement.name == "__xcc_putchar" || placement.name == "__xcc_getchar"))
      routines.insert("rom:CIO");
    for (const mir::Inst& inst : fn->second.code) {
      if (inst.kind == mir::Inst::Kind::inline_asm) routines.insert("asm:" + placement.name);
    }
  }
  const auto is_petscii = [](const Symbol& symbol) {
    return symbol.name == "__put_petscii" || symbol.name == "__get_petscii";
  };
  if (std::ranges::any_of(program.symbols, is_petscii)) routines.insert("rom:KERNAL");
  std::vector<std::string> trusted{"front-end"};
  trusted.insert(trusted.end(), routines.begin(), routines.end());
  return trusted;
}

static std::vector<std::string> assumptions_with(const std::vector<std::string>& trusted,
                                                 const mir::Program& program) {
  std::vector<std::string> assumptions{
      "the program has no undefined behaviour",
      "no access by absolute address reaches memory whose place xcc chose",
      "every access to a device is volatile",
      fmt::format("the loader leaves at least {} bytes of hardware stack", kInheritedStack),
      "handlers that xcc did not compile leave the registers and the program's memory alone",
  };
  const auto is_handler = [](const auto& entry) { return ir::is_handler(entry.second.kind); };
  if (std::ranges::any_of(program.functions, is_handler))
    assumptions.emplace_back(
        "each handler is entered as its kind says, only while main runs, and never while it runs");
  if (trusted.size() > 1)
    assumptions.emplace_back(
        "assembly and ROM calls leave S and the decimal flag as they found them");
  if (std::ranges::any_of(program.symbols, [](const Symbol& s) { return bool(s.assembled); }))
    assumptions.push_back(fmt::format(
        "assembly files keep to the shared calling convention, and use at most {} bytes of stack",
        kAssemblyStack));
  return assumptions;
}

void add_premises(Report& report, const mir::Program& program, const Image& image) {
  report.trusted = find_trusted(program, image);
  report.assumptions = assumptions_with(report.trusted, program);
}

}  // namespace xcc
