// "Proved" comes from the checker alone, and "refuted" from a run of both versions alone.
//
// A proof treats the calls that are left as events, so it holds only if the functions that both
// files define, and that it names, are proved too. Recursion may lean on itself: the first
// difference between two runs would lie in the body of one function, whose proof rules it out.
#include "compiler/equivalence/compare.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/analysis/calls.h"
#include "compiler/equivalence/proving/proof.h"
#include "compiler/equivalence/refuting/difference.h"
#include "compiler/equivalence/refuting/replay_file.h"
#include "compiler/equivalence/refuting/search.h"
#include "compiler/frontend/frontend.h"
#include "semantics/ir/text.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"

namespace xcc::equivalence {
namespace {

using verifier::Verdict;

struct Refutation {
  std::string text;
  Inputs inputs;
};

std::optional<Refutation> confirm(const Rivals& rivals, Inputs inputs, size_t& work) {
  auto text = find_difference(rivals, inputs, work);
  if (!text) return std::nullopt;
  return Refutation{std::move(*text), std::move(inputs)};
}

std::optional<Refutation> refute_at_random(const Rivals& rivals, unsigned tries, size_t most_work,
                                           size_t& work) {
  for (unsigned seed = 0; seed < tries && work < most_work; ++seed) {
    if (auto refutation = confirm(rivals, Inputs(rivals, seed), work)) return refutation;
  }
  return std::nullopt;
}

std::optional<Refutation> refute_thoroughly(const Rivals& rivals) {
  constexpr unsigned kTries = 2000;
  constexpr size_t kMostWork = 10'000'000;
  size_t work = 0;
  for (const unsigned trips : {1, 3, 18}) {
    const auto inputs = search_for_inputs(rivals, trips);
    if (auto refutation = inputs ? confirm(rivals, *inputs, work) : std::nullopt) return refutation;
  }
  return refute_at_random(rivals, kTries, kMostWork, work);
}

class Comparer {
 public:
  explicit Comparer(Units& units) : units_(units) {
    for (const SymbolId id : callees_first({units.common.symbols, units.bodies[kBefore]})) {
      if (units.shared.contains(id)) order_.push_back(id);
    }
    standing_.insert(order_.begin(), order_.end());
  }

  Comparison compare() && {
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (const SymbolId id : order_) {
        if (!standing_.contains(id) || is_supported(id)) continue;
        if (!prove(id)) standing_.erase(id);
        has_changed = true;
      }
    }
    for (const std::string& message : units_.other_data) note(Verdict::refuted, message + "\n");
    size_t count = 0;
    for (const SymbolId id : order_) {
      // Code outside can call a static function through a pointer.
      if (symbol(id).is_exposed && !standing_.contains(id)) explain(id);
      count += symbol(id).is_external ? 1 : 0;
    }
    if (count == 0 && result_.verdict == Verdict::proved)
      throw InputError("the files have no external function to compare");
    if (result_.verdict == Verdict::proved)
      note(Verdict::proved, fmt::format("{} function{}\n", count, count == 1 ? "" : "s"));
    return std::move(result_);
  }

 private:
  const Symbol& symbol(SymbolId id) const { return units_.common.symbols[id]; }

  bool is_supported(SymbolId id) const {
    if (units_.routines.contains(symbol(id).name)) return true;
    const auto proof = premises_.find(id);
    return proof != premises_.end() && std::ranges::all_of(proof->second, [&](SymbolId used) {
             return standing_.contains(used);
           });
  }

  std::set<SymbolId> shared_callees(const Rivals& rivals) const {
    std::set<SymbolId> callees;
    for (const ir::Inst& inst : rivals.versions[kBefore].values) {
      if (units_.shared.contains(inst.symbol) && units_.bodies[kBefore].contains(inst.symbol))
        callees.insert(inst.symbol);
    }
    return callees;
  }

  // Two ways to pair a function are the same if this is.
  std::pair<size_t, std::set<SymbolId>> shape_of(SymbolId id, const std::set<SymbolId>& kept) {
    const Contest contest(units_, id, kept);
    return {contest.rivals.module.symbols.size(), shared_callees(contest.rivals)};
  }

  bool prove(SymbolId id, const std::set<SymbolId>& kept, verifier::Result (*find)(const Rivals&)) {
    const Contest contest(units_, id, kept);
    const Rivals& rivals = contest.rivals;
    premises_[id] = shared_callees(rivals);
    for (const SymbolId callee : premises_[id]) {
      if (standing_.contains(callee)) continue;
      reasons_[id] = fmt::format("it uses '{}', which is not proved", symbol(callee).name);
      return false;
    }
    const verifier::Result result = find(rivals);
    reasons_[id] = result.reason;
    return result.verdict == Verdict::proved;
  }

  // Leaving calls as they are keeps proofs small, but one side may have done the callee's work
  // itself.
  bool prove(SymbolId id) {
    constexpr unsigned kTries = 32;
    constexpr size_t kMostWork = 1'000'000, kMostWorkOnCallers = 3 * kMostWork;
    if (culprits_.contains(id) && work_on_callers_ > kMostWorkOnCallers) return false;
    // Most functions of a file have not changed.
    if (prove(id, standing_, find_plain_proof)) return true;
    size_t work = 0;
    auto refutation = refute_at_random(Contest(units_, id, {}).rivals, kTries, kMostWork, work);
    if (culprits_.contains(id)) work_on_callers_ += work;
    if (refutation) {
      refutations_.emplace(id, std::move(*refutation));
      blame(id);
      return false;
    }
    if (culprits_.contains(id)) return false;
    const bool is_same = shape_of(id, standing_) == shape_of(id, {});
    return (!is_same && prove(id, standing_, find_proof)) || prove(id, {}, find_proof);
  }

  // The verdict is settled now, so the function's callers are not worth a long search.
  void blame(SymbolId id) {
    if (!symbol(id).is_external || culprits_.contains(id)) return;
    for (const SymbolId caller : all_callers(units_, kBefore, id)) culprits_.emplace(caller, id);
  }

  void explain(SymbolId id) {
    const std::string name = symbol(id).name;
    // A static function's callers may never give it the inputs on which it differs.
    if (!symbol(id).is_external) {
      return note(Verdict::not_proved,
                  fmt::format("'{}', which can be called through a pointer\n", name));
    }
    if (culprits_.contains(id) && !refutations_.contains(id)) {
      return note(Verdict::not_proved, fmt::format("'{}': it uses '{}', which differs\n", name,
                                                   symbol(culprits_.at(id)).name));
    }
    const auto refutation = refutations_.contains(id)
                                ? refutations_.at(id)
                                : refute_thoroughly(Contest(units_, id, {}).rivals);
    if (!refutation)
      return note(Verdict::not_proved, fmt::format("'{}': {}\n", name, reasons_.at(id)));
    blame(id);
    note(Verdict::refuted, fmt::format("'{}' differs\n{}", name, refutation->text));
    if (result_.replay.empty()) result_.replay = write_replay({name, refutation->inputs});
  }

  void note(Verdict verdict, std::string_view text) {
    if (result_.verdict != Verdict::refuted) result_.verdict = verdict;
    result_.messages += fmt::format(
        "xcc-opt: {}: {}", verdict == Verdict::not_proved ? "not proved" : name_of(verdict), text);
  }

  Units& units_;
  std::vector<SymbolId> order_;
  std::set<SymbolId> standing_;  // not yet found to lack a proof
  std::map<SymbolId, std::set<SymbolId>> premises_;
  std::map<SymbolId, std::string> reasons_;
  std::map<SymbolId, Refutation> refutations_;
  std::map<SymbolId, SymbolId> culprits_;  // a refuted external function that each leads to
  size_t work_on_callers_ = 0;
  Comparison result_;
};

// In C, an index is held to the same rule as a pointer that walks: only its accesses must be valid.
Units units_of(Versions versions) {
  const bool is_c = extension_of(versions.paths[kBefore]) != ".ir";
  for (ir::Module& module : versions.modules) {
    for (auto& [symbol, fn] : module.functions) {
      for (ir::Inst& inst : fn.values) {
        if (is_c && inst.op == ir::Op::mul) inst.imm = 0;
      }
    }
  }
  return join(std::move(versions.modules), versions.paths);
}

}  // namespace

Versions read_versions(const std::array<std::string, 2>& paths, const FrontendOptions& options) {
  const std::string extension = extension_of(paths[kBefore]);
  if (extension != extension_of(paths[kAfter]) || (extension != ".c" && extension != ".ir")) {
    throw InputError(fmt::format("cannot compare '{}' with '{}': both must be .c, .ir or .s",
                                 paths[kBefore], paths[kAfter]));
  }
  const auto read = [&](const std::string& path) {
    return extension == ".c" ? compile_c(path, options) : ir::parse(read_text_file(path), path);
  };
  return {paths, {read(paths[kBefore]), read(paths[kAfter])}};
}

Comparison compare(Versions versions) {
  Units units = units_of(std::move(versions));
  return Comparer(units).compare();
}

Comparison replay(Versions versions, std::string_view text, const std::string& path) {
  Units units = units_of(std::move(versions));
  const Replay saved = read_replay(text, path);
  for (const auto& [id, body] : units.bodies[kBefore]) {
    if (!units.shared.contains(id) || units.common.symbols[id].name != saved.function) continue;
    size_t work = 0;
    if (const auto refutation = confirm(Contest(units, id, {}).rivals, saved.inputs, work)) {
      return {Verdict::refuted,
              fmt::format("xcc-opt: refuted: '{}' differs\n{}", saved.function, refutation->text)};
    }
    return {Verdict::not_proved,
            fmt::format("xcc-opt: not proved: '{}' shows no difference on these inputs\n",
                        saved.function)};
  }
  throw InputError(fmt::format("'{}' replays '{}', which is not a function of both files", path,
                               saved.function));
}

}  // namespace xcc::equivalence
