#include <fmt/core.h>

#include <algorithm>

#include "semantics/ir/check.h"
#include "semantics/ir/declarations.h"
#include "semantics/ir/text.h"

namespace xcc::ir {
namespace {

using Kind = Token::Kind;

std::optional<Type> type_named(const Token& token) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"i1", "i8", "i16", "i24", "i32", "i40", "i48", "i56", "i64", "ptr"});
  const auto index = keyword<unsigned>(token, kNames);
  if (!index) return std::nullopt;
  return *index == 0 ? kI1 : token.text == "ptr" ? kPtr : Type::integer(8 * *index);
}

// Values or blocks, which can be used before they are defined.
template <class I>
class Names {
 public:
  template <class Make>
  I use(const Token& token, Make make) {
    const auto [entry, is_new] = entries_.try_emplace(token.text, Entry{{}, &token});
    if (is_new) entry->second.id = make();
    return entry->second.id;
  }
  void define(const Lexer& in, const Token& token) {
    if (!std::exchange(entries_.at(token.text).open_use, nullptr))
      in.fail(token, fmt::format("'{}' is defined twice", token.text));
  }
  void require_defined(const Lexer& in) const {
    for (const auto& [name, entry] : entries_) {
      if (entry.open_use) in.fail(*entry.open_use, fmt::format("'{}' is not defined", name));
    }
  }

 private:
  struct Entry {
    I id;
    const Token* open_use;
  };
  std::map<std::string, Entry> entries_;
};

class Parser : DeclarationParser {
 public:
  Parser(std::string_view text, const std::string& file)
      : DeclarationParser(text, file, "ir", kTextVersion) {}

  Module module() {
    while (!in_.at(Kind::end)) {
      item();
      in_.end_line();
    }
    module_.symbols = std::move(symbols_);
    module_.files = std::move(files_);
    module_.entry = entry_;
    for (const auto& [id, fn] : module_.functions) {
      if (const auto fault = find_fault(module_, fn)) in_.fail(*bodies_.at(id), *fault);
    }
    if (const auto fault = find_fault(module_)) in_.fail(in_.tokens()[0], *fault);
    for (auto& [id, fn] : module_.functions) compact(fn);
    return std::move(module_);
  }

 private:
  Type type() {
    const auto named = type_named(in_.peek());
    if (!named) in_.fail(in_.peek(), "expected a type");
    in_.expect(Kind::word, "a type");
    return *named;
  }

  void item() {
    if (in_.accept("assembly")) {
      AsmBlock& block = module_.asm_blocks.emplace_back(AsmBlock{string()});
      list("(", ")", [&] { block.names.push_back(string()); });
    } else if (in_.accept("func")) {
      function();
    } else {
      declaration();
    }
  }

  // 'func' symbol parameters ['->' type] ['locals' '(' symbols ')'] flags '{' blocks '}'
  void function() {
    const Token& name = in_.peek();
    fn_ = {.symbol = symbol()};
    values_ = {};
    blocks_ = {};
    if (!bodies_.emplace(fn_.symbol, &name).second)
      in_.fail(name, fmt::format("'@{}' has two bodies", name.text));
    parameters(fn_.blocks.add({}));
    if (in_.accept("->")) fn_.result = type();
    if (in_.accept("locals")) list("(", ")", [&] { fn_.locals.push_back(symbol()); });
    fn_.is_library = in_.accept("library");
    fn_.never_inline = in_.accept("never_inline");
    fn_.always_inline = in_.accept("always_inline");
    if (const auto kind = keyword<Function::Kind>(in_.peek(), kFunctionKindNames)) {
      fn_.kind = *kind;
      in_.expect(Kind::word, "a kind of function");
    }
    in_.expect("{");
    in_.end_line();
    block_body(kEntry);
    while (!in_.accept("}")) block_body(label());
    values_.require_defined(in_);
    blocks_.require_defined(in_);
    const SymbolId id = fn_.symbol;
    module_.functions[id] = std::move(fn_);
  }

  BlockId block_named(const Token& token) {
    return blocks_.use(token, [&] { return fn_.blocks.add({}); });
  }
  ValueId value_named(const Token& token) {
    return values_.use(token, [&] { return fn_.values.add({}); });
  }
  ValueId define(const Token& token, Inst inst) {
    const ValueId id = value_named(token);
    values_.define(in_, token);
    fn_[id] = std::move(inst);
    return id;
  }

  // '(' [value ':' type {',' value ':' type}] ')'
  void parameters(BlockId block) {
    list("(", ")", [&] {
      const Token& name = in_.expect(Kind::value, "a parameter");
      in_.expect(":");
      fn_[block].parameters.push_back(define(name, {.op = Op::parameter, .type = type()}));
    });
  }

  // name [parameters] ':' ['unroll' source-line]
  BlockId label() {
    const Token& name = in_.expect(Kind::word, "a label or '}'");
    const BlockId block = block_named(name);
    blocks_.define(in_, name);
    if (in_.at("(")) parameters(block);
    in_.expect(":");
    if (in_.accept("unroll")) fn_[block].must_unroll = source_line();
    in_.end_line();
    return block;
  }

  // {[value '='] instruction} terminator
  void block_body(BlockId block) {
    std::optional<Terminator::Kind> end;
    while (!(end = keyword<Terminator::Kind>(in_.peek(), kTerminatorNames))) {
      const Token* name = in_.at(Kind::value) ? &in_.expect(Kind::value, "a value") : nullptr;
      if (name) in_.expect("=");
      Inst inst = instruction(name != nullptr);
      const ValueId id = name ? define(*name, std::move(inst)) : fn_.values.add(std::move(inst));
      fn_[block].insts.push_back(id);
      in_.end_line();
    }
    in_.expect(Kind::word, "a terminator");
    Terminator parsed = terminator(*end);
    fn_[block].terminator = std::move(parsed);
    in_.end_line();
  }

  // value | ['<' | '>'] symbol [addend] | [type] number
  ValueId operand(Type implied = kVoid) {
    if (in_.at(Kind::value)) return value_named(in_.expect(Kind::value, "a value"));
    if (in_.at(Kind::symbol) || in_.at("<") || in_.at(">")) {
      const Op part = in_.accept("<")   ? Op::address_low
                      : in_.accept(">") ? Op::address_high
                                        : Op::address;
      const SymbolId object = symbol();
      return fn_.address(object, addend(16), part);
    }
    if (type_named(in_.peek())) implied = type();
    if (implied == kVoid) in_.fail(in_.peek(), "expected an operand, such as %x, @x or i8 1");
    return fn_.constant(implied, in_.number(implied.width));
  }

  // operation ['volatile'] [type] operands ['into' symbol] [('offset' | 'limit') number]
  Inst instruction(bool gives_value) {
    const Token& word = in_.expect(Kind::word, "an instruction or a terminator");
    const auto op = op_named(word.text);
    if (!op || *op <= Op::parameter)
      in_.fail(word, fmt::format("expected an instruction or a terminator, not '{}'", word.text));
    Inst inst{.op = *op, .is_volatile = in_.accept("volatile")};
    if (gives_value) inst.type = type();
    Type implied = is_pure(*op) && !is_comparison(*op) ? inst.type : kVoid;
    if (*op == Op::ptr_add) implied = kI16;
    const auto add_operand = [&] { inst.operands.push_back(operand(implied)); };
    if (*op == Op::call) inst.symbol = symbol();
    if (*op == Op::inline_asm) inst.imm = in_.number(32);
    if (*op == Op::call || *op == Op::inline_asm) {
      list("(", ")", add_operand);
    } else {
      do add_operand();
      while (in_.accept(","));
      if (in_.accept("into")) inst.symbol = symbol();
      if (in_.accept(*op == Op::mul ? "limit" : "offset")) inst.imm = in_.number(16);
    }
    inst.line = source_line();
    return inst;
  }

  // name ['(' operands ')']
  Edge edge() {
    Edge parsed{block_named(in_.expect(Kind::word, "a label"))};
    if (in_.at("(")) list("(", ")", [&] { parsed.arguments.push_back(operand()); });
    return parsed;
  }

  // 'jump' edge | ('branch' | 'switch') operand {',' [number ':'] edge} | 'return' [operand]
  Terminator terminator(Terminator::Kind kind) {
    using enum Terminator::Kind;
    Terminator end{.kind = kind};
    if (kind == jump) end.edges.push_back(edge());
    if (kind == return_ && fn_.result != kVoid) end.value = operand(fn_.result);
    if (kind == branch || kind == switch_) {
      end.value = operand();
      while (in_.accept(",")) {
        if (kind == switch_ && in_.at(Kind::number)) {
          if (end.cases.size() != end.edges.size()) in_.fail(in_.peek(), "the default comes last");
          end.cases.push_back(in_.number(64));
          in_.expect(":");
        }
        end.edges.push_back(edge());
      }
    }
    end.line = source_line();
    return end;
  }

  Module module_;
  std::map<SymbolId, const Token*> bodies_;
  Function fn_;
  Names<ValueId> values_;
  Names<BlockId> blocks_;
};

}  // namespace

Module parse(std::string_view text, const std::string& file) { return Parser(text, file).module(); }

}  // namespace xcc::ir
