// Replaces each run of instructions that the program repeats with a call of one copy.
//
//     lda @a   ...   lda @b          jsr @outlined   ...   jsr @outlined
//     adc #3         adc #3    =>
//     sta @a         sta @b                          (if @a and @b have one address)
//
// Sound because JSR and RTS change only the stack below S, and no run uses the stack. Runs in the
// linker, once frames are overlaid: most runs differ only in the names of their temporaries.
#include "compiler/link/code/outline.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "compiler/link/code/expand.h"
#include "compiler/link/code/repeats.h"
#include "compiler/link/names.h"
#include "compiler/link/storage/stack.h"
#include "compiler/machine/flow.h"

namespace xcc::linker {
namespace {

using mir::Inst;
using mir::Mode;
using mir::Op;

// Each round can put calls of the earlier rounds' subroutines into new ones.
constexpr uint32_t kRounds = 4;

using ItemId = Id<struct ItemTag>;

// An entry of the code, or the three of a branch over one instruction.
struct Item {
  std::vector<Inst> insts;
  Token token;
  ItemId merged_into;
  bool is_added = true;  // it stands for nothing of the old code
};

class Outliner {
 public:
  Outliner(mir::Program& program, const Storage& storage, bool may_move_calls)
      : program_(program), storage_(storage), may_move_calls_(may_move_calls) {}

  void add_function(const mir::Function& fn) {
    std::map<mir::LabelId, size_t> uses;
    for (const Inst& inst : fn.code) {
      for (const mir::LabelId label : mir::targets_of(inst, fn)) ++uses[label];
    }
    for (std::span rest(fn.code); !rest.empty();) {
      const bool skips = rest.size() > 2 && rest[0].mode == Mode::relative && can_move(rest[1]) &&
                         rest[2].kind == Inst::Kind::label && rest[2].operand == rest[0].operand &&
                         uses[rest[0].operand.label] == 1;
      const auto insts = rest.first(skips ? 3 : 1);
      const ItemId item = add_item({insts.begin(), insts.end()}, skips || can_move(rest[0]));
      items_[item].is_added = false;
      bodies_[fn.symbol].push_back(item);
      rest = rest.subspan(insts.size());
    }
    old_bodies_[fn.symbol] = bodies_[fn.symbol];
  }

  CodeMoves run() {
    for (uint32_t round = 0; round < kRounds; ++round) {
      if (!outline_repeats()) break;
    }
    for (auto& [symbol, body] : bodies_) join_returns(body);
    IdVector<ItemId, CodePlace> places(items_.size());
    for (const auto& [symbol, body] : bodies_) write_back(symbol, body, places);
    CodeMoves moves;
    for (const auto& [symbol, body] : old_bodies_) {
      for (const ItemId item : body) {
        const CodePlace first = places[survivor_of(item)];
        for (size_t i = 0; i < items_[item].insts.size(); ++i)
          moves[symbol].push_back({first.function, first.position + i});
      }
    }
    return moves;
  }

 private:
  using Body = std::vector<ItemId>;
  using Meaning = std::tuple<Op, Mode, mir::Operand, bool>;

  bool can_move(const Inst& inst) const {
    if (inst.kind != Inst::Kind::instruction || inst.operand.label ||
        copies_pointer(inst, storage_))
      return false;
    if (inst.op != Op::jsr) return !mir::effects_of(inst).has_other && inst.op != Op::tsx;
    return may_move_calls_ && program_.functions.contains(inst.operand.symbol);
  }

  // Equal for instructions that will be encoded alike.
  Meaning meaning_of(const Inst& inst) const {
    mir::Operand operand = inst.operand;
    operand.label = {};
    for (const auto* area : {&storage_.zero_page, &storage_.frames}) {
      const auto placed = area->find(inst.operand.symbol);
      if (placed == area->end()) continue;
      operand.symbol = area->begin()->first;
      operand.offset += static_cast<int32_t>(placed->second);
    }
    return {inst.op, inst.mode, operand, inst.is_volatile};
  }

  ItemId add_item(std::vector<Inst> insts, bool is_movable) {
    Token token{.is_call = mir::is(insts[0], Op::jsr)};
    std::vector<Meaning> meanings;
    for (const Inst& inst : insts) {
      if (!is_movable || inst.kind == Inst::Kind::label) break;
      meanings.push_back(meaning_of(inst));
      token.bytes += mir::size_of(inst, storage_.zero_page.contains(inst.operand.symbol));
    }
    if (is_movable) token.kind = kinds_.emplace(meanings, kinds_.size() + 1).first->second;
    return items_.add({std::move(insts), token});
  }

  ItemId survivor_of(ItemId item) const {
    while (items_[item].merged_into) item = items_[item].merged_into;
    return item;
  }

  void merge(ItemId gone, ItemId kept) {
    items_[gone].merged_into = kept;
    items_[kept].is_added &= items_[gone].is_added;
  }

  bool outline_repeats() {
    Body all;
    std::vector<Token> text;
    for (const auto& [symbol, body] : bodies_) {
      for (const ItemId item : body) text.push_back(items_[all.emplace_back(item)].token);
      all.emplace_back();
      text.emplace_back();
    }
    std::map<SymbolId, Body> added;
    std::map<ItemId, ItemId> replacements;  // none for an item that just goes
    for (const auto& [length, starts] : choose_repeats(text)) {
      const SymbolId symbol = add_subroutine();
      const auto kept = std::span(all).subspan(starts[0], length);
      added[symbol].assign(kept.begin(), kept.end());
      added[symbol].push_back(add_item({{.op = Op::rts}}, false));
      for (const size_t start : starts) {
        for (size_t i = 0; i < length; ++i) {
          replacements[all[start + i]] = i == 0 ? add_call(symbol, all[start]) : ItemId{};
          if (start != starts[0]) merge(all[start + i], kept[i]);
        }
      }
    }
    for (auto& [symbol, body] : bodies_) {
      for (ItemId& item : body) {
        if (const auto found = replacements.find(item); found != replacements.end())
          item = found->second;
      }
      std::erase(body, ItemId{});
    }
    bodies_.merge(added);
    return !replacements.empty();
  }

  SymbolId add_subroutine() {
    const size_t number = subroutines_.size();
    const SymbolId symbol = program_.symbols.add(
        {.name = fmt::format("{}{}", kOutlinedPrefix, number), .kind = Symbol::Kind::function});
    program_.functions[symbol].symbol = symbol;
    subroutines_.insert(symbol);
    return symbol;
  }

  ItemId add_call(SymbolId subroutine, ItemId replaced) {
    Inst call{.op = Op::jsr, .mode = Mode::absolute, .operand = {.symbol = subroutine}};
    call.line = items_[replaced].insts[0].line;
    return add_item({call}, true);
  }

  // A call and a return become a jump. A return of the old code must still be some instruction, so
  // it goes only if the callee is a subroutine that ends in one.
  void join_returns(Body& body) {
    for (size_t i = 0; i + 1 < body.size(); ++i) {
      const ItemId next = body[i + 1];
      Inst& call = items_[body[i]].insts[0];
      if (!mir::is(call, Op::jsr) || !mir::is(items_[next].insts[0], Op::rts)) continue;
      if (!items_[next].is_added) {
        if (!subroutines_.contains(call.operand.symbol)) continue;
        const ItemId last = bodies_.at(call.operand.symbol).back();
        if (!mir::is(items_[last].insts[0], Op::rts)) continue;
        merge(next, last);
      }
      call.op = Op::jmp;
      body.erase(body.begin() + static_cast<ptrdiff_t>(i) + 1);
    }
  }

  void write_back(SymbolId symbol, const Body& body, IdVector<ItemId, CodePlace>& places) {
    mir::Function& fn = program_.functions.at(symbol);
    fn.code.clear();
    for (const ItemId item : body) {
      places[item] = {symbol, fn.code.size()};
      std::vector<Inst> insts = items_[item].insts;
      if (insts.size() > 1 && subroutines_.contains(symbol))
        insts.front().operand.label = insts.back().operand.label = fn.new_label();
      fn.code.insert(fn.code.end(), insts.begin(), insts.end());
    }
  }

  mir::Program& program_;
  const Storage& storage_;
  bool may_move_calls_;
  IdVector<ItemId, Item> items_;
  std::map<SymbolId, Body> bodies_, old_bodies_;
  std::map<std::vector<Meaning>, uint32_t> kinds_;
  std::set<SymbolId> subroutines_;
};

}  // namespace

CodeMoves outline(mir::Program& program, const Survey& survey, const Storage& storage,
                  std::optional<uint32_t> stack_bytes, uint32_t stack_limit) {
  // A recursive function's floor leaves room for subroutines at the end of a chain of calls only.
  if (stack_bytes && *stack_bytes + kRounds * kReturnAddress > stack_limit) return {};
  Outliner outliner(program, storage,
                    stack_bytes && (*stack_bytes + kReturnAddress) * (kRounds + 1) <= stack_limit);
  for (const Node& node : survey.nodes) {
    const mir::Function& fn = *node.fn;
    if (!fn.is_runtime && fn.kind == ir::Function::Kind::ordinary &&
        !program.symbols[fn.symbol].is_placed())
      outliner.add_function(fn);
  }
  return outliner.run();
}

}  // namespace xcc::linker
