// Wrong variants of a step on the whole module, for the `break-` comments of pass fixtures.
#pragma once

#include <string>
#include <vector>

#include "compiler/pipeline/pass.h"
#include "semantics/ir/text.h"
#include "semantics/witness/reshaping.h"

namespace xcc {

struct Claim {
  ir::Module module;
  witness::Reshaping step;
};

// The step that a pass finds for a module, which is numbered as its text is.
inline Claim claim_of(const ir::Module& module, const Pass& pass) {
  Claim claim{ir::parse(print(module), "before")};
  claim.step = std::get<ModulePass>(pass.run)(claim.module, {.validation = Validation::on});
  return claim;
}

// The same step, on a module with other text.
inline Claim with_source(Claim claim, const std::string& old, const std::string& changed) {
  std::string text = print(claim.module);
  claim.module = ir::parse(text.replace(text.find(old), old.size(), changed), "altered");
  return claim;
}

// The same step, where both the old code and the new have another constant.
inline Claim with_constant(Claim claim, uint64_t old, uint64_t changed) {
  const auto alter = [&](ir::Function& fn) {
    for (ir::Inst& inst : fn.values) {
      if (inst.op == ir::Op::constant && inst.imm == old) inst.imm = changed;
    }
    std::erase_if(fn.constants, [&](const auto& entry) { return std::get<3>(entry.first) == old; });
  };
  for (auto& [symbol, fn] : claim.module.functions) alter(fn);
  const auto alter_revisions = [&](auto& change) {
    if constexpr (requires { change.revisions; }) {
      for (auto& [symbol, revision] : change.revisions) alter(revision.function);
    }
  };
  std::visit(alter_revisions, claim.step.change);
  return claim;
}

// Each route in turn is lost, or leads to another field.
inline std::vector<Claim> with_wrong_routes(const Claim& claim) {
  std::vector<Claim> wrong;
  const auto& splitting = std::get<witness::Splitting>(claim.step.change);
  const auto routes_of_copy = [&](SymbolId function) -> auto& {
    return std::get<witness::Splitting>(wrong.emplace_back(claim).step.change).routes.at(function);
  };
  for (const auto& [function, routes] : splitting.routes) {
    for (const auto& [access, route] : routes) {
      routes_of_copy(function).erase(access);
      routes_of_copy(function).at(access).field = route.field == 0 ? 1 : route.field - 1;
    }
  }
  return wrong;
}

}  // namespace xcc
