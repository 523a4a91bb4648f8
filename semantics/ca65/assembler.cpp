#include "semantics/ca65/assembler.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "semantics/ca65/limits.h"
#include "semantics/image/memory_map.h"
#include "semantics/mir/effects.h"
#include "semantics/support/error.h"
#include "semantics/support/text.h"

namespace xcc::ca65 {

using cpu::Mode;
using Kind = Token::Kind;
using Part = Relocation::Part;

static std::string linked_name(const std::string& name) {
  if (name.starts_with(kArgumentPrefix)) return name + std::string(kArgumentSuffix);
  return name.starts_with('_') ? name.substr(1) : std::string(kHiddenPrefix) + name;
}

static Symbol label_symbol(const std::string& name, const Place& place) {
  return {.name = linked_name(name),
          .is_external = true,
          .is_exposed = true,
          .line = {0, place.main_line},
          .assembled = {Assembled::Role::label}};
}

static void check_range(int64_t value, int64_t least, int64_t most) {
  if (value < least || value > most)
    throw Mistake{fmt::format("{} is not in the range from {} to {}", value, least, most)};
}

Assembler::Assembler(const File& source, const Settings& settings)
    : settings_(settings),
      expander_(source, settings,
                [this](Tokens tokens) {
                  Cursor in(tokens);
                  const int64_t value = number(in);
                  in.end();
                  return value;
                }),
      unit_{.files = {source.path}} {
  std::iota(character_map_.begin(), character_map_.end(), 0);
  select_segment("CODE", false);
}

// Whether there is any use in going on.
template <class Body>
bool Assembler::attempt(const Place& place, Body body) {
  try {
    body();
  } catch (const Mistake& mistake) {
    report("error", place, mistake.message);
    return !mistake.is_fatal && errors_.size() < kMaxErrors;
  }
  return true;
}

ir::Module Assembler::run() && {
  for (const std::string& definition : settings_.definitions) {
    const bool has_value = definition.find('=') != std::string::npos;
    const std::vector<Token> tokens = tokenise(has_value ? definition : definition + "=1");
    // C's macros come this way too, and those that are not numbers are not meant for us.
    if (tokens.size() == 3 && tokens[0].kind == Kind::name && tokens[2].kind == Kind::number)
      names_.define(tokens[0].text, {{.value = {tokens[2].value}}}, true);
  }
  bool is_done = false;
  const auto next_statement = [&] {
    const std::optional<std::vector<Token>> tokens = expander_.next();
    is_done = !tokens;
    if (tokens) statement(Cursor(*tokens));
  };
  while (!is_done && attempt(expander_.place(), next_statement)) continue;
  if (errors_.empty()) finish();
  if (errors_.empty()) return std::move(unit_);
  throw InputError(std::accumulate(errors_.begin(), errors_.end(), std::string()));
}

void Assembler::report(std::string_view severity, const Place& place, const std::string& message) {
  const std::string& main = unit_.files[0];
  const Line none, &line = place.line ? *place.line : none;
  std::string text = fmt::format("{}:{}: {}: {}\n{:5} | {}\n", *place.file, line.number, severity,
                                 message, line.number, line.text.substr(0, 200));
  if (*place.file != main || line.number != place.main_line)
    text += fmt::format("{}:{}: note: reached from here\n", main, place.main_line);
  if (severity == "error") {
    errors_.push_back(text);
  } else if (settings_.print) {
    settings_.print(text);
  }
}

// [label] [name ('=' | ':=' | '.set') expression | directive ... | mnemonic operand]
void Assembler::statement(Cursor in) {
  if (const size_t length = label_length(in.rest)) {
    label(length == 2 ? in.name() : "");
    in.expect(":");
    if (in.rest.empty()) return;
  }
  const std::string_view block = blocks_.empty() ? std::string_view() : blocks_.back().kind;
  if ((block == "enum" || block == "struct" || block == "union") &&
      !in.at(fmt::format(".end{}", block))) {
    member(in);
  } else if (in.at(Kind::directive)) {
    const std::string& name = in.take().text;
    const auto directive = kDirectives.find(name);
    if (directive == kDirectives.end()) throw Mistake{fmt::format("'{}' is not supported", name)};
    directive->second(*this, in);
  } else {
    if (!in.at(Kind::name)) in.fail("a label, an instruction or a directive");
    const Token& name = in.take();
    if (in.accept(".set")) {
      names_.define(name.text, {{.value = final_value(expression(in))}}, true);
    } else if (in.accept("=") || in.accept(":=")) {
      names_.define(name.text, expression(in));
    } else {
      instruction(name, std::exchange(in.rest, {}));
    }
  }
  in.end();
}

void Assembler::label(const std::string& name) {
  last_label_ = {&names_.define(name, {{.value = here()}}), expander_.place().line};
  last_label_.first->size = 0;
}

void Assembler::instruction(const Token& mnemonic, Tokens rest) {
  const auto op = cpu::op_named(lower_case(mnemonic.text));
  if (!op || *op > cpu::Op::tya) {
    throw Mistake{
        fmt::format("'{}' is neither a documented 6502 instruction nor a macro", mnemonic.text)};
  }
  auto [mode, size, tokens] = read_operand(rest);
  Cursor in(tokens);
  Expression operand = mode == Mode::implied ? Expression{} : expression(in);
  in.end();
  if (mir::is_branch(*op) && mode == Mode::absolute) mode = Mode::relative;
  if (size == Operand::Size::zero_page ||
      (size == Operand::Size::free && mode != Mode::implied &&
       (!cpu::encode(*op, mode) || names_.is_zero_page(operand))))
    mode = mir::shortened(*op, mode);
  const auto opcode = cpu::encode(*op, mode);
  if (!opcode || (size == Operand::Size::zero_page && cpu::size_of(mode) != 2))
    throw Mistake{fmt::format("'{}' has no such addressing mode", mnemonic.text)};
  emit(1, *opcode, true);
  if (mode == Mode::implied) return;
  emit(mode == Mode::relative    ? Field::branch
       : cpu::size_of(mode) == 2 ? Field::byte
                                 : Field::word,
       std::move(operand));
}

Expression Assembler::expression(Cursor& in) {
  return parse_expression(in, {names_, here(), character_map_});
}

int64_t Assembler::number(Cursor& in) {
  const Value value = final_value(expression(in));
  if (value.base) throw Mistake{"this needs a number, and an address is not known until linking"};
  return value.offset;
}

int64_t Assembler::number(Cursor& in, int64_t least, int64_t most) {
  const int64_t value = number(in);
  check_range(value, least, most);
  return value;
}

Value Assembler::final_value(const Expression& expression) {
  if (const std::optional<Value> value = names_.evaluate(expression)) return *value;
  const std::string name = names_.missing.spelling();
  throw Mistake{name == ":" ? "there is no such unnamed label"
                            : fmt::format("'{}' is not defined", name)};
}

Value Assembler::here() { return {unit_.symbols[segment_].size, segment_}; }

void Assembler::emit(size_t count, uint8_t byte, bool starts_instruction) {
  if (count == 0) return;
  Symbol& segment = unit_.symbols[segment_];
  if (count > kMaxSegmentSize - segment.size) throw Mistake{"the segment passes 64 KB", true};
  const Place& place = expander_.place();
  std::vector<Assembled::Mark>& marks = segment.assembled.marks;
  const bool goes_on = !marks.empty() && marks.back().line == place.main_line &&
                       (!marks.back().is_instruction ||
                        segment.size - marks.back().offset <
                            cpu::size_of(cpu::opcodes()[segment.data[marks.back().offset]].mode));
  if (starts_instruction || !goes_on)
    marks.push_back({segment.size, place.main_line, starts_instruction});
  if (last_label_.second == place.line) *last_label_.first->size += count;
  segment.size += count;
  segment.data.resize(segment.size, byte);
}

void Assembler::emit(Field field, Expression expression) {
  const Value at = here();
  emit(field == Field::double_word                        ? 4
       : field == Field::word || field == Field::big_word ? 2
                                                          : 1,
       0);
  if (field == Field::low || field == Field::high)
    expression.push_back({Term::Kind::unary, field == Field::low ? "<" : ">"});
  fixups_.push_back({field, at, std::move(expression), expander_.place()});
}

void Assembler::fill_in(const Fixup& fixup) {
  while (imports_unknown_names_ && !names_.evaluate(fixup.expression) &&
         names_.missing.path.size() == 1 && names_.missing.path[0].find('#') == std::string::npos)
    import({0, names_.missing.path}, fixup.place);
  Value value = final_value(fixup.expression);
  const Field field = fixup.field;
  if (field == Field::branch) {
    if (value.base != fixup.at.base || value.part != Part::word)
      throw Mistake{"a branch must go to a label in its own segment"};
    const int64_t distance = apply_operator("-", value, {fixup.at.offset + 1, value.base}).offset;
    if (distance < -128 || distance > 127)
      throw Mistake{
          fmt::format("the branch goes {} bytes, and reaches only -128 to 127", distance)};
    value = {distance & 0xFF};
  }
  Symbol& segment = unit_.symbols[fixup.at.base];
  const auto at = static_cast<uint32_t>(fixup.at.offset);
  const bool is_big = field == Field::big_word;
  const unsigned size = field == Field::double_word ? 4 : field == Field::word || is_big ? 2 : 1;
  if (!value.base) {
    if (!forces_range_ && size < 4) check_range(value.offset, 0, size == 1 ? 0xFF : 0xFFFF);
    for (unsigned i = 0; i < size; ++i)
      segment.data[at + (is_big ? 1 - i : i)] = (value.offset >> 8 * i) & 0xFF;
    return;
  }
  const Symbol& target = unit_.symbols[value.base];
  if (size == 1 && value.part == Part::word) {
    if (target.is_defined && !target.in_zero_page)
      throw Mistake{"this address is not in page zero; take one byte of it with '<' or '>'"};
    value.part = Part::byte;
  }
  const auto addend = static_cast<int16_t>(value.offset);
  if (is_big && value.part == Part::word) {
    segment.relocations.push_back({at, value.base, addend, Part::high});
    value.part = Part::low;
  }
  segment.relocations.push_back({at + is_big, value.base, addend, value.part});
}

SymbolId Assembler::import(const Reference& name, const Place& place) {
  SymbolId& id = imports_[name.path[0]];
  if (!id) id = unit_.symbols.add(label_symbol(name.path[0], place));
  unit_.symbols[id].is_defined = false;
  names_.import(name, id);
  return id;
}

void Assembler::add_export(const Export& exported) {
  const std::string& name = exported.name.path[0];
  if (imports_.contains(name)) {
    if (exported.can_import) return;
    throw Mistake{fmt::format("'{}' is both imported and exported", name)};
  }
  if (name.starts_with("__xcc_") || name.starts_with("___xcc_") || name == "_")
    throw Mistake{fmt::format("the name '{}' is reserved", name)};
  const Value value = final_value({{.kind = Term::Kind::reference, .reference = exported.name}});
  if (value.part != Part::word) throw Mistake{"one byte of an address cannot be exported"};
  Symbol label = label_symbol(name, exported.place);
  label.size = 2;
  if (value.base) {
    label.relocations = {{0, value.base, static_cast<int16_t>(value.offset)}};
  } else {
    check_range(value.offset, 0, 0xFFFF);
    label.data = {static_cast<uint8_t>(value.offset), static_cast<uint8_t>(value.offset >> 8)};
  }
  unit_.symbols.add(std::move(label));
}

void Assembler::check(const Assertion& assertion) {
  const Value value = final_value(assertion.expression);
  if (value.base) throw Mistake{"an assertion cannot depend on where the linker puts things"};
  if (value.offset == 0)
    report(assertion.is_error ? "error" : "warning", assertion.place, assertion.message);
}

void Assembler::finish() {
  if (!blocks_.empty()) {
    const Block& block = blocks_.back();
    return report("error", block.place, fmt::format("this '.{0}' has no '.end{0}'", block.kind));
  }
  for (const auto& [name, exported] : exports_) {
    if (exported.can_import && !names_.find(exported.name)) import(exported.name, exported.place);
  }
  for (const Fixup& fixup : fixups_) {
    if (!attempt(fixup.place, [&] { fill_in(fixup); })) return;
  }
  for (const auto& entry : exports_) {
    if (!attempt(entry.second.place, [&] { add_export(entry.second); })) return;
  }
  for (const Assertion& assertion : assertions_) {
    if (!attempt(assertion.place, [&] { check(assertion); })) return;
  }
  for (const auto& [name, id] : segments_) {
    std::vector<uint8_t>& bytes = unit_.symbols[id].data;
    while (!bytes.empty() && bytes.back() == 0) bytes.pop_back();
  }
}

ir::Module assemble(const File& source, const Settings& settings) {
  return Assembler(source, settings).run();
}

}  // namespace xcc::ca65
