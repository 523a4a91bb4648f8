#include <fmt/core.h>

#include <charconv>
#include <set>

#include "semantics/ir/declarations.h"
#include "semantics/mir/effects.h"
#include "semantics/mir/syntax.h"
#include "semantics/mir/text.h"

namespace xcc::mir {
namespace {

using ir::Token;
using Kind = Token::Kind;

constexpr unsigned kLabelBits = 20;

// The label `L7` has the id 7, so that ids survive printing.
std::optional<LabelId> numbered_label(const std::string& name) {
  uint32_t number = 0;
  std::from_chars(name.data() + 1, name.data() + name.size(), number);
  if (number >> kLabelBits != 0 || name != fmt::format("L{}", number)) return std::nullopt;
  return LabelId(number);
}

class Parser : ir::DeclarationParser {
 public:
  Parser(std::string_view text, const std::string& file)
      : DeclarationParser(text, file, "mir", kTextVersion) {}

  Program program() {
    while (!in_.at(Kind::end)) {
      if (in_.accept("func")) {
        function();
      } else if (in_.accept("assembly")) {
        Function block;
        body(block, true);
        program_.asm_blocks.push_back({std::move(block.code), block.label_count});
      } else {
        declaration();
      }
      in_.end_line();
    }
    program_.symbols = std::move(symbols_);
    program_.files = std::move(files_);
    program_.entry = entry_;
    return std::move(program_);
  }

 private:
  // 'func' symbol '(' locations ')' ['->' locations] attributes body
  void function() {
    const Token& name = in_.peek();
    Function fn{.symbol = symbol()};
    if (symbols_[fn.symbol].kind != Symbol::Kind::function)
      in_.fail(name, fmt::format("'@{}' is not a function", name.text));
    list("(", ")", [&] { locations(fn.contract.inputs); });
    if (in_.accept("->")) {
      do locations(fn.contract.outputs);
      while (in_.accept(","));
    }
    if (in_.accept("preserves")) list("(", ")", [&] { fn.contract.preserved.push_back(reg()); });
    if (in_.accept("locals")) list("(", ")", [&] { fn.locals.push_back(local()); });
    if (in_.accept("stacked")) list("(", ")", [&] { fn.stacked.push_back(stacked()); });
    if (in_.accept("floor")) fn.stack_floor = in_.number(8);
    fn.is_recursive = in_.accept("recursive");
    fn.is_runtime = in_.accept("runtime");
    fn.is_library = in_.accept("library");
    for (size_t kind = 1; kind < ir::kFunctionKindNames.size(); ++kind) {
      if (in_.accept(ir::kFunctionKindNames[kind])) fn.kind = static_cast<ir::Function::Kind>(kind);
    }
    body(fn, false);
    if (fn.code.empty() || falls_through(fn.code.back()))
      in_.fail(name, fmt::format("'@{}' runs past its last instruction", name.text));
    if (!program_.functions.try_emplace(fn.symbol, std::move(fn)).second)
      in_.fail(name, fmt::format("'@{}' has two bodies", name.text));
  }

  Register reg() {
    const auto named = ir::keyword<Register>(in_.peek(), kRegisterNames);
    if (!named) in_.fail(in_.peek(), "expected a register or a flag");
    in_.expect(Kind::word, "a register");
    return *named;
  }

  SymbolId local() {
    const Token& name = in_.peek();
    const SymbolId id = symbol();
    if (symbols_[id].kind != Symbol::Kind::local || !owned_.insert(id).second)
      in_.fail(name, fmt::format("'@{}' must be a local that is listed once", name.text));
    return id;
  }

  // symbol 'at' offset
  Stacked stacked() {
    const SymbolId id = symbol();
    in_.expect("at");
    return {id, static_cast<uint32_t>(in_.number(32))};
  }

  // register | symbol [addend] [':' length]
  void locations(std::vector<Location>& into) {
    if (!in_.at(Kind::symbol)) return into.push_back({.reg = reg()});
    const SymbolId id = symbol();
    const auto first = static_cast<int32_t>(addend(16));
    const auto length = static_cast<int32_t>(in_.accept(":") ? in_.number(8) : 1);
    for (int32_t i = 0; i < length; ++i) into.push_back({.symbol = id, .offset = first + i});
  }

  // ['labels' count] '{' {'table' '(' labels ')' | statement} '}'
  void body(Function& fn, bool is_assembly) {
    if (in_.accept("labels")) fn.label_count = in_.number(kLabelBits);
    in_.expect("{");
    declare_labels(fn);
    in_.end_line();
    while (!in_.accept("}")) {
      if (!is_assembly && in_.at("(", 1) && in_.accept("table")) {
        auto& table = fn.jump_tables.emplace_back();
        list("(", ")", [&] { table.push_back(label()); });
      } else {
        Inst inst = statement(fn, is_assembly);
        inst.frequency = fn.code.empty() ? 1 : fn.code.back().frequency;
        if (in_.at("[")) list("[", "]", [&] { note(inst); });
        inst.line = source_line();
        fn.code.push_back(inst);
      }
      in_.end_line();
    }
  }

  void declare_labels(Function& fn) {
    labels_.clear();
    std::vector<const Token*> names;
    for (size_t i = 1; in_.peek(i).kind != Kind::end && !in_.at("}", i); ++i) {
      const Token& name = in_.peek(i);
      if (in_.peek(i - 1).kind != Kind::newline || name.kind != Kind::word || !in_.at(":", i + 1))
        continue;
      names.push_back(&name);
      if (const auto id = numbered_label(name.text))
        fn.label_count = std::max(fn.label_count, id->index + 1);
    }
    for (const Token* name : names) {
      const auto id = numbered_label(name->text);
      if (!labels_.emplace(name->text, id ? *id : fn.new_label()).second)
        in_.fail(*name, fmt::format("the label '{}' is defined twice", name->text));
    }
  }

  LabelId label() {
    const Token& name = in_.expect(Kind::word, "an operand");
    const auto found = labels_.find(name.text);
    if (found == labels_.end()) in_.fail(name, fmt::format("there is no label '{}'", name.text));
    return found->second;
  }

  // label ':' | ('inline_asm' | 'jump_table') number | instruction
  Inst statement(const Function& fn, bool is_assembly) {
    if (in_.at(":", 1)) {
      const Inst inst{.kind = Inst::Kind::label, .operand = {.label = label()}};
      in_.expect(":");
      return inst;
    }
    if (!is_assembly && in_.accept("inline_asm"))
      return numbered(Inst::Kind::inline_asm, program_.asm_blocks.size());
    if (in_.accept("jump_table")) return numbered(Inst::Kind::jump_table, fn.jump_tables.size());
    const auto name = [&](bool) {
      return in_.at(Kind::symbol) ? Operand{.symbol = symbol()} : Operand{.label = label()};
    };
    return parse_instruction(in_, name, false);
  }

  Inst numbered(Inst::Kind kind, size_t count) {
    const Token& token = in_.peek();
    const uint64_t number = in_.number(31);
    if (number >= count) in_.fail(token, "nothing with this number is declared above");
    return {.kind = kind, .operand = {.offset = static_cast<int32_t>(number)}};
  }

  // 'volatile' | 'into' symbol | 'frequency' number
  void note(Inst& inst) {
    if (in_.accept("volatile")) {
      inst.is_volatile = true;
    } else if (in_.accept("into")) {
      inst.object = symbol();
    } else if (in_.accept("frequency")) {
      inst.frequency = in_.number(32);
    } else {
      in_.fail(in_.peek(), "expected 'volatile', 'into' or 'frequency'");
    }
  }

  Program program_;
  std::map<std::string, LabelId> labels_;
  std::set<SymbolId> owned_;
};

}  // namespace

Program parse(std::string_view text, const std::string& file) {
  return Parser(text, file).program();
}

}  // namespace xcc::mir
