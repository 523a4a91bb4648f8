#include "compiler/link/routines/runtime.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/link/routines/macros.h"
#include "compiler/support/embedded.h"
#include "semantics/mir/text.h"
#include "semantics/support/error.h"

namespace xcc {
namespace {

using ir::Op;

constexpr std::string_view kFolder = "runtime/asm/", kPrefix = "__xcc_";

// A division gives the quotient and then the remainder, each of `result` bytes.
struct Offer {
  std::string_view name;
  Arithmetic job;
  bool is_shortcut = false;  // the small form of a later routine does the job in fewer bytes
};

// The faster routines come first.
constexpr auto kOffers = std::to_array<Offer>({
    {"mul_8_8_8", {Op::mul, 1, 1, 1}},
    {"umul_8_8_16", {Op::mul, 1, 1, 2}},
    {"smul_8_8_16", {Op::mul, 1, 1, 2, true}},
    {"mul_16_8_16", {Op::mul, 2, 1, 2}, true},
    {"mul_16_16_16", {Op::mul, 2, 2, 2}},
    {"umul_16_8_32", {Op::mul, 2, 1, 4}},
    {"umul_16_16_32", {Op::mul, 2, 2, 4}},
    {"smul_16_16_32", {Op::mul, 2, 2, 4, true}},
    {"mul_32_32_32", {Op::mul, 4, 4, 4}},
    {"mul_64_64_64", {Op::mul, 8, 8, 8}},
    {"udivrem_8_8", {Op::udiv, 1, 1, 1}},
    {"udivrem_16_8", {Op::udiv, 2, 1, 2}},
    {"udivrem_16_16", {Op::udiv, 2, 2, 2}},
    {"udivrem_32_16", {Op::udiv, 4, 2, 4}, true},
    {"udivrem_32_32", {Op::udiv, 4, 4, 4}},
    {"udivrem_64_64", {Op::udiv, 8, 8, 8}},
    {"sdivrem_8_8", {Op::sdiv, 1, 1, 1}},
    {"sdivrem_16_16", {Op::sdiv, 2, 2, 2}},
    {"sdivrem_32_32", {Op::sdiv, 4, 4, 4}},
    {"sdivrem_64_64", {Op::sdiv, 8, 8, 8}},
    {"shl_8", {Op::shl, 1, 1, 1}},
    {"shl_16", {Op::shl, 2, 1, 2}},
    {"shl_32", {Op::shl, 4, 1, 4}},
    {"shl_64", {Op::shl, 8, 1, 8}},
    {"lshr_8", {Op::lshr, 1, 1, 1}},
    {"lshr_16", {Op::lshr, 2, 1, 2}},
    {"lshr_32", {Op::lshr, 4, 1, 4}},
    {"lshr_64", {Op::lshr, 8, 1, 8}},
    {"ashr_8", {Op::ashr, 1, 1, 1}},
    {"ashr_16", {Op::ashr, 2, 1, 2}},
    {"ashr_32", {Op::ashr, 4, 1, 4}},
    {"ashr_64", {Op::ashr, 8, 1, 8}},
});

bool can_do(const Arithmetic& offered, const Arithmetic& wanted) {
  // The signs of a product's operands matter only where they are narrower than it.
  const bool sign_suits = wanted.op != Op::mul || offered.is_signed == wanted.is_signed ||
                          std::min(offered.left, offered.right) >= wanted.result;
  return offered.op == wanted.op && offered.left >= wanted.left && offered.right >= wanted.right &&
         offered.result >= wanted.result && sign_suits;
}

std::vector<uint8_t> quarter_squares(uint32_t count, bool is_high_byte) {
  std::vector<uint8_t> bytes(count);
  for (uint32_t n = 0; n < count; ++n) bytes[n] = (n - 1) * (n - 1) / 4 >> (is_high_byte ? 8 : 0);
  return bytes;
}

// Copies what a routine needs from its file into the program.
class Importer {
 public:
  Importer(mir::Program& program, std::map<std::string, SymbolId, std::less<>>& known,
           std::string_view path, std::string_view text)
      : program_(program),
        known_(known),
        file_(mir::parse(expand_runtime_macros(text), std::string(path))) {
    path.remove_prefix(kFolder.size());
    private_prefix_ = fmt::format("{}{}.", kPrefix, path.substr(0, path.find('.')));
    for (const auto& [id, fn] : file_.functions) {
      for (const SymbolId local : fn.locals) owners_[local] = id;
    }
  }

  SymbolId import(std::string_view name) {
    return import(
        SymbolId(std::ranges::find(file_.symbols, name, &Symbol::name) - file_.symbols.begin()));
  }

 private:
  SymbolId import(SymbolId original) {
    if (const auto found = imported_.find(original); found != imported_.end()) return found->second;
    Symbol symbol = file_.symbols[original];
    if (symbol.name.starts_with("squares_"))
      symbol.data = quarter_squares(symbol.size, symbol.name.ends_with("_high"));
    if (!symbol.name.starts_with(kPrefix)) symbol.name.insert(0, private_prefix_);
    const auto [entry, is_new] = known_.try_emplace(symbol.name, program_.symbols.size());
    const SymbolId id = imported_[original] = entry->second;
    if (is_new) program_.symbols.add(symbol);
    if (owners_.contains(original)) import(owners_.at(original));
    if (file_.functions.contains(original) && !program_.functions.contains(id))
      define(id, file_.functions.at(original));
    return id;
  }

  void define(SymbolId id, mir::Function fn) {
    const auto rename = [&](SymbolId& symbol) { symbol = symbol ? import(symbol) : symbol; };
    for (SymbolId& local : fn.locals) rename(local);
    for (mir::Location& input : fn.contract.inputs) rename(input.symbol);
    for (mir::Location& output : fn.contract.outputs) rename(output.symbol);
    for (mir::Inst& inst : fn.code) rename(inst.operand.symbol);
    fn.symbol = id;
    fn.is_runtime = true;
    program_.symbols[id].is_defined = true;
    program_.functions[id] = std::move(fn);
  }

  mir::Program& program_;
  std::map<std::string, SymbolId, std::less<>>& known_;
  const mir::Program file_;
  std::string private_prefix_;
  std::map<SymbolId, SymbolId> owners_, imported_;
};

}  // namespace

Runtime::Runtime(mir::Program& program) : program_(program) {
  for (const SymbolId id : program.symbols.ids()) {
    const Symbol& symbol = program.symbols[id];
    if (symbol.name.starts_with(kPrefix) && symbol.kind != Symbol::Kind::removed)
      known_[symbol.name] = id;
  }
}

std::optional<SymbolId> Runtime::add(std::string_view name) {
  if (!name.starts_with(kPrefix)) return std::nullopt;
  const auto found = known_.find(name);
  if (found != known_.end() && program_.functions.contains(found->second)) return found->second;
  const std::string heading = fmt::format("func @{}(", name);
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(kFolder) && text.find(heading) != std::string_view::npos)
      return Importer(program_, known_, path, text).import(name);
  }
  return std::nullopt;
}

RoutineCall Runtime::add(const Arithmetic& arithmetic) {
  Arithmetic wanted = arithmetic;
  const bool wants_remainder = wanted.op == Op::urem || wanted.op == Op::srem;
  if (wants_remainder) wanted.op = wanted.op == Op::urem ? Op::udiv : Op::sdiv;
  if (ir::is_shift(wanted.op)) wanted.right = 1;
  const bool is_swapped = wanted.op == Op::mul && wanted.left < wanted.right;
  if (is_swapped) std::swap(wanted.left, wanted.right);

  const bool is_small = wanted.form == Arithmetic::Form::small;
  const auto* offer = std::ranges::find_if(kOffers, [&](const Offer& each) {
    return can_do(each.job, wanted) && !(is_small && each.is_shortcut);
  });
  if (offer == kOffers.end())
    throw InternalError(fmt::format("no routine for '{}'", ir::name_of(wanted.op)));
  const std::string name = fmt::format("{}{}", kPrefix, offer->name);
  std::optional<SymbolId> variant;
  if (wanted.form != Arithmetic::Form::usual) variant = add(name + (is_small ? "_small" : "_fast"));
  const SymbolId routine = variant ? *variant : add(name).value();
  const auto& [inputs, outputs, preserved] = program_.functions.at(routine).contract;
  const auto right = inputs.begin() + offer->job.left;
  const auto result = outputs.begin() + (wants_remainder ? offer->job.result : 0);
  RoutineCall call{
      routine, {inputs.begin(), right}, {right, inputs.end()}, {result, result + wanted.result}};
  if (is_swapped) std::swap(call.left, call.right);
  return call;
}

}  // namespace xcc
