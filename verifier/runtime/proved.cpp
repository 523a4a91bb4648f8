#include "verifier/runtime/proved.h"

#include <fmt/core.h>
#include <sha2.h>

#include <algorithm>

#include "semantics/mir/text.h"
#include "verifier/runtime/mentions.h"

namespace xcc::verifier {
namespace {

struct Proved {
  std::string_view digest, name;
};

constexpr auto kProved = std::to_array<Proved>({
#include "verifier/runtime/proved_routines.inc"
});

std::string role_of(const mir::Program& program, SymbolId id) {
  const Symbol& symbol = program.symbols[id];
  if (symbol.kind == Symbol::Kind::function) {
    const auto body = program.functions.find(id);
    return body != program.functions.end() && body->second.is_runtime ? "routine" : "function";
  }
  return fmt::format("kind {} size {} defined {} constant {} exposed {}",
                     static_cast<int>(symbol.kind), symbol.size, symbol.is_defined,
                     symbol.is_constant, symbol.is_exposed);
}

}  // namespace

std::string digest_of_routine(const mir::Program& program, const mir::Function& fn) {
  mir::Function bare = fn;
  for (mir::Inst& inst : bare.code) {
    inst.frequency = 1;
    inst.line = {};
  }
  std::string text = mir::print(program, bare);
  for (const SymbolId id : symbols_mentioned(fn))
    text += fmt::format("{} {}\n", program.symbols[id].name, role_of(program, id));
  char digest[SHA256_DIGEST_STRING_LENGTH];
  return SHA256Data(reinterpret_cast<const uint8_t*>(text.data()), text.size(), digest);
}

std::optional<std::string> find_unproved_routine(const mir::Program& program) {
  for (const auto& [id, fn] : program.functions) {
    if (!fn.is_runtime) continue;
    const std::string& name = program.symbols[id].name;
    const auto* proved = std::ranges::find(kProved, name, &Proved::name);
    if (proved == kProved.end() || proved->digest != digest_of_routine(program, fn)) return name;
  }
  return std::nullopt;
}

}  // namespace xcc::verifier
