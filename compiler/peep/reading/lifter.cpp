#include "compiler/peep/reading/lifter.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/peep/cc65/profile.h"
#include "compiler/peep/reading/syntax.h"

namespace xcc::peep {

using mir::Inst;
using mir::LabelId;
using mir::Location;

static constexpr int32_t kPage = 256;

static std::vector<Location> locations_of(mir::Registers set) {
  std::vector<Location> locations;
  for (const mir::Register reg : mir::kRegisters) {
    if (set.contains(reg)) locations.push_back({.reg = reg});
  }
  return locations;
}

static const Routines* find_routine(const std::string& name) {
  const auto all = runtime_routines();
  const auto found =
      std::ranges::find_if(all, [&](const Routines& row) { return is_among(name, row.names); });
  return found == all.end() ? nullptr : &*found;
}

class Lifter::Run {
 public:
  Run(Lifter& lifter, const Listing& listing) : lifter_(lifter), listing_(listing) {}

  Lifted lift(std::span<const size_t> members, size_t entry) && {
    choose_labels(members, entry);
    if (members.empty()) {
      leave_for(entry);
    } else if (entry != members[0]) {
      add({.op = Op::jmp, .mode = Mode::absolute, .operand = {.label = label_at(entry)}});
    }
    for (size_t k = 0; k < members.size(); ++k) {
      const Statement& statement = listing_.statements[members[k]];
      place_label(members[k]);
      if (statement.kind == Statement::Kind::instruction) add(instruction(statement), members[k]);
      const size_t next = listing_.after(members[k]);
      if (k + 1 < members.size() && members[k + 1] == next) continue;
      const bool has_label = k + 1 == members.size() && place_label(next);
      if (has_label || !statement.ends_flow()) leave_for(next);
    }
    for (const auto& [label, jump] : far_branches_) {
      add({.kind = Inst::Kind::label, .operand = {.label = label}});
      add(jump);
    }
    lifted_.function.label_count = lifted_.labels.size();
    return std::move(lifted_);
  }

 private:
  void add(Inst inst, size_t statement = kNowhere) {
    inst.line.line = statement + 1;
    lifted_.function.code.push_back(inst);
  }

  LabelId label_at(size_t statement) {
    const auto [entry, is_new] = labels_.try_emplace(statement);
    if (is_new) entry->second = lifted_.labels.add(statement);
    return entry->second;
  }

  // The label that ends a piece is as near as those inside it.
  void choose_labels(std::span<const size_t> members, size_t entry) {
    std::set<size_t> inside(members.begin(), members.end());
    if (const size_t end = members.empty() ? kNowhere : listing_.after(members.back());
        lifter_.terms_.will_be_written && end == members.back() + 1 &&
        !listing_.statements[end].label.empty())
      inside.insert(end);
    if (!members.empty() && entry != members[0]) label_at(entry);
    for (const size_t i : members) {
      const Statement& statement = listing_.statements[i];
      if (statement.jumps() && inside.contains(statement.target)) label_at(statement.target);
    }
  }

  bool place_label(size_t statement) {
    const auto label = labels_.find(statement);
    if (label == labels_.end() || !placed_.insert(statement).second) return false;
    add({.kind = Inst::Kind::label, .operand = {.label = label->second}}, statement);
    return true;
  }

  static Inst call(Op op, SymbolId callee) {
    return {.op = op, .mode = Mode::absolute, .operand = {.symbol = callee}};
  }

  SymbolId unknown(const std::string& name, bool is_plain_call = true) {
    const std::vector<Location> all = lifter_.locations(kEverything);
    return lifter_.callee(name, all, all, is_plain_call);
  }

  void leave_for(size_t statement) {
    lifted_.is_abstract = true;
    if (statement != kNowhere) lifted_.exits.push_back(statement);
    add(call(Op::jmp, statement == kNowhere ? unknown("the end") : routine_at(statement)));
  }

  std::string name_of(size_t index) const {
    const std::string& name = listing_.statements[index].name;
    return "label " + (name.empty() ? fmt::format("{}:{}", listing_.path, index + 1) : name);
  }

  SymbolId c_function(const std::string& name) {
    return lifter_.callee("C's " + name, locations_in(kArguments), locations_in(kEverything), true);
  }

  SymbolId routine_at(size_t index) {
    const Statement& start = listing_.statements[index];
    return start.is_c && start.starts_with(".proc") ? c_function(name_of(index))
                                                    : unknown(name_of(index));
  }

  // Equal names are equal values.
  std::string name_of(const ca65::Value& value) const {
    if (!value.base) return std::to_string(value.offset);
    const auto& [import, index] = listing_.bases[value.base];
    return fmt::format("{}{:+} {}", index == kNowhere ? import : name_of(index), value.offset,
                       static_cast<int>(value.part));
  }

  std::string operand_name(const Statement& statement) const {
    if (statement.mode == Mode::implied) return {};
    if (statement.value) return name_of(*statement.value);
    const std::string text = spell(statement.operand().expression);
    const bool is_local = text.find_first_of("@:") != std::string::npos;
    return fmt::format("{}({}) {}", listing_.scopes[statement.scope], text,
                       is_local ? statement.line.number : 0);
  }

  std::string addressing_name(const Statement& statement) const {
    const int size =
        statement.mode == Mode::implied ? 0 : static_cast<int>(statement.operand().size);
    return fmt::format("{} {} {} {}", operand_name(statement), static_cast<int>(statement.mode),
                       size, statement.in_zero_page);
  }

  // The import that the operand is an address in, or nothing.
  std::string import_of(const Statement& statement) const {
    const auto& value = statement.value;
    if (!value || !value->base || listing_.bases[value->base].second != kNowhere) return {};
    return listing_.bases[value->base].first;
  }

  SymbolId destination(const Statement& statement) {
    if (statement.target != kNowhere) lifted_.exits.push_back(statement.target);
    const std::string import = import_of(statement);
    const bool is_import = !import.empty() && statement.value->offset == 0;
    lifted_.is_abstract |= !is_import && (!statement.value || statement.value->base);
    if (statement.callee != Manners::good)
      return unknown("a call of " + (statement.target != kNowhere ? name_of(statement.target)
                                                                  : operand_name(statement)),
                     false);
    if (statement.target != kNowhere) return routine_at(statement.target);
    if (is_import && listing_.is_cc65 && import.starts_with('_')) return c_function(import);
    if (const Routines* known =
            is_import && listing_.has_known_runtime ? find_routine(import) : nullptr) {
      lifted_.is_abstract = true;
      return lifter_.callee(import, locations_in(known->reads), locations_in(known->changes), true);
    }
    return unknown("the code at " + operand_name(statement));
  }

  Inst instruction(const Statement& statement) {
    const Op op = statement.op;
    if (const auto label = labels_.find(statement.target);
        statement.jumps() && label != labels_.end())
      return {.op = op, .mode = statement.mode, .operand = {.label = label->second}};
    if (statement.mode == Mode::relative) return far_branch(statement);
    if (op == Op::rti || statement.mode == Mode::indirect)
      return call(Op::jmp,
                  unknown(fmt::format("{} {}", cpu::name_of(op), addressing_name(statement))));
    if (op == Op::jmp || op == Op::jsr) return call(op, destination(statement));
    const bool is_special = is_among(cpu::name_of(op), "cld sed cli sei php plp tsx txs") ||
                            (op == Op::nop && lifter_.terms_.will_be_written) ||
                            ((op == Op::adc || op == Op::sbc) && !lifter_.terms_.is_binary);
    Inst inst{.op = op, .mode = statement.mode};
    return !is_special && find_operand(statement, inst) ? inst : event(statement);
  }

  Inst far_branch(const Statement& statement) {
    const SymbolId goal = destination(statement);
    if (lifter_.terms_.will_be_written) {
      // Both sides come here in the same state, so either both leave or both go on.
      const std::string name = fmt::format("{} {}", cpu::name_of(statement.op), goal.index);
      return call(Op::jsr, lifter_.callee(name, lifter_.locations(kEverything), {}, false));
    }
    const LabelId label = lifted_.labels.add(kNowhere);
    far_branches_.emplace_back(label, call(Op::jmp, goal));
    return {.op = statement.op, .mode = Mode::relative, .operand = {.label = label}};
  }

  // An instruction that must stay, and of which only its registers are known.
  Inst event(const Statement& statement) {
    lifted_.is_abstract = true;
    const mir::Effects effects = mir::effects_of({.op = statement.op, .mode = statement.mode});
    std::vector<Location> reads = locations_of(effects.reads),
                          changes = locations_of(effects.writes);
    for (const Location& byte : lifter_.locations(kEverything)) {
      if (!byte.symbol || !area_named(import_of(statement))) continue;
      reads.push_back(byte);
      changes.push_back(byte);
    }
    const std::string name =
        fmt::format("{} {}", cpu::name_of(statement.op), addressing_name(statement));
    return call(Op::jsr, lifter_.callee(name, reads, changes, false));
  }

  // Gives false if the access may reach memory in a way that the function cannot show.
  bool find_operand(const Statement& statement, Inst& inst) {
    const std::optional<ca65::Value>& value = statement.value;
    if (inst.mode == Mode::implied) return true;
    lifted_.is_abstract |= !value;
    if (inst.mode == Mode::immediate) {
      inst.operand = value && !value->base && value->is_byte()
                         ? mir::Operand{.offset = static_cast<int32_t>(value->offset)}
                         : mir::Operand{.symbol = lifter_.symbol("#" + operand_name(statement), 1),
                                        .part = mir::Operand::Part::low};
      return true;
    }
    if (const SymbolId area = listing_.is_cc65 ? area_named(import_of(statement)) : SymbolId{})
      return find_in_area(statement, area, inst);
    if (inst.mode == Mode::absolute && value && value->part == Relocation::Part::word)
      return find_byte(statement, inst);
    inst.operand.symbol = lifter_.symbol("through " + addressing_name(statement), kPage);
    inst.is_volatile = true;
    return lifter_.terms_.plain.empty();
  }

  bool find_in_area(const Statement& statement, SymbolId area, Inst& inst) const {
    const int64_t offset = statement.value->offset, size = inst.mode == Mode::indirect_y ? 2 : 1;
    inst.operand = {.symbol = area, .offset = static_cast<int32_t>(offset)};
    inst.is_volatile = inst.mode == Mode::indirect_y && area != kStackPointer;
    return (inst.mode == Mode::absolute || inst.mode == Mode::indirect_y) && offset >= 0 &&
           offset + size <= kAreas[area.index].size && statement.in_zero_page &&
           (!inst.is_volatile || lifter_.terms_.plain.empty());
  }

  bool find_byte(const Statement& statement, Inst& inst) {
    const std::set<std::string>& plain = lifter_.terms_.plain;
    ca65::Value page = *statement.value;
    inst.operand.offset = static_cast<int32_t>(page.offset & (kPage - 1));
    page.offset -= inst.operand.offset;
    inst.operand.symbol = lifter_.symbol("at " + name_of(page), kPage);
    const ca65::Operand operand = statement.operand();
    inst.is_volatile = operand.size != ca65::Operand::Size::free ||
                       std::ranges::none_of(operand.expression, [&](const ca65::Token& token) {
                         return token.kind == ca65::Token::Kind::name && plain.contains(token.text);
                       });
    const bool is_in_stack = !page.base && page.offset == kPage;
    return !is_in_stack && (plain.empty() || stays_in_object(*statement.value));
  }

  // Whether the byte has no nearer label, as `low + 1` may have.
  bool stays_in_object(const ca65::Value& address) const {
    const size_t label = address.base ? listing_.bases[address.base].second : kNowhere;
    if (label == kNowhere) return true;
    for (size_t i = label; i != kNowhere; i = listing_.after(i)) {
      const Statement& statement = listing_.statements[i];
      if (i != label && !statement.name.empty()) break;
      if (statement.makes_bytes())
        return statement.kind == Statement::Kind::data && address.offset >= 0 &&
               address.offset < statement.least_bytes();
    }
    return false;
  }

  Lifter& lifter_;
  const Listing& listing_;
  Lifted lifted_;
  std::map<size_t, LabelId> labels_;
  std::set<size_t> placed_;
  std::vector<std::pair<LabelId, Inst>> far_branches_;
};

Lifter::Lifter(Terms terms) : terms_(std::move(terms)) {
  for (const Area& area : kAreas) {
    program.symbols.add({.name = std::string(area.name),
                         .kind = area.is_temporary ? Symbol::Kind::local : Symbol::Kind::global,
                         .size = area.size,
                         .in_zero_page = true});
  }
  self_ = program.symbols.add(
      {.name = "this code", .kind = Symbol::Kind::function, .assembled = {Assembled::Role::code}});
}

Lifted Lifter::lift(const Listing& listing, std::span<const size_t> members, size_t entry) {
  has_temporaries_ = listing.is_cc65;
  Lifted lifted = Run(*this, listing).lift(members, entry);
  mir::Function& fn = lifted.function;
  fn.symbol = self_;
  fn.contract.outputs = locations(terms_.is_c ? kResult : kEverything);
  for (const Area& area : kAreas) {
    if (area.is_temporary && has_temporaries_) fn.locals.push_back(area_named(area.name));
  }
  return lifted;
}

std::vector<Location> Lifter::locations(std::string_view words) const {
  std::vector<Location> all = locations_in(words);
  std::erase_if(all, [&](const Location& each) { return each.symbol && !has_temporaries_; });
  return all;
}

// Since it is not defined here, the checker assumes nothing of where an index may lead.
SymbolId Lifter::symbol(const std::string& name, uint32_t size) {
  const auto [entry, is_new] = symbols_.try_emplace(name);
  if (is_new)
    entry->second = program.symbols.add({.name = name, .size = size, .is_defined = false});
  return entry->second;
}

SymbolId Lifter::callee(const std::string& name, const std::vector<Location>& reads,
                        const std::vector<Location>& changes, bool is_plain_call) {
  const SymbolId id = symbol(name, 0);
  if (program.functions.contains(id)) return id;
  program.symbols[id].kind = Symbol::Kind::function;
  mir::Function& fn = program.functions[id] = {.symbol = id, .contract = {reads, changes}};
  if (!is_plain_call) fn.kind = ir::Function::Kind::naked;
  for (const mir::Register reg : mir::kRegisters) {
    if (std::ranges::count(changes, Location{.reg = reg}) == 0)
      fn.contract.preserved.push_back(reg);
  }
  return id;
}

}  // namespace xcc::peep
