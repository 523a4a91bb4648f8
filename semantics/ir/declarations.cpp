#include "semantics/ir/declarations.h"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace xcc::ir {
namespace {

using Kind = Token::Kind;

constexpr auto kSymbolKindNames =
    std::to_array<std::string_view>({"global", "local", "function", "removed"});

constexpr auto kPartNames = std::to_array<std::string_view>({"pointer", "low", "high", "byte"});
constexpr auto kRoleNames =
    std::to_array<std::string_view>({"none", "code", "constants", "data", "label"});

struct SymbolFlag {
  std::string_view name;
  bool Symbol::* member;
  bool value;
};
constexpr auto kSymbolFlags = std::to_array<SymbolFlag>({
    {"undefined", &Symbol::is_defined, false},
    {"external", &Symbol::is_external, true},
    {"constant", &Symbol::is_constant, true},
    {"exposed", &Symbol::is_exposed, true},
    {"zero_page", &Symbol::in_zero_page, true},
    {"prefers_zero_page", &Symbol::prefers_zero_page, true},
    {"declared_const", &Symbol::is_declared_const, true},
    {"contended", &Symbol::is_contended, true},
});

}  // namespace

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char c : text) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
    quoted += is_plain ? std::string(1, c) : c == '\n' ? "\\n" : fmt::format("\\{:02X}", c);
  }
  return quoted + '"';
}

std::string show_symbol(const SymbolTable& symbols, SymbolId id, int64_t offset) {
  if (!symbols.contains(id)) return "@?";
  const std::string& name = symbols[id].name;
  const bool is_plain = !name.empty() && std::ranges::all_of(name, is_name_character);
  return "@" + (is_plain ? name : quote(name)) + (offset != 0 ? fmt::format("{:+}", offset) : "");
}

std::string show_line(SourceLine where) {
  if (where.file != 0) return fmt::format(" !{}:{}", where.file, where.line);
  return where.line != 0 ? fmt::format(" !{}", where.line) : "";
}

std::string show_number(uint64_t bits) {
  return bits < 1024 ? std::to_string(bits) : fmt::format("0x{:X}", bits);
}

static std::string show_assembled(const Assembled& assembled) {
  std::string text = fmt::format(" assembled {}", kRoleNames[static_cast<size_t>(assembled.role)]);
  for (const auto& [offset, line, is_instruction] : assembled.marks)
    text += fmt::format(" {} {} {}", is_instruction ? "instruction" : "bytes", offset, line);
  return text;
}

static std::string show_declaration(const SymbolTable& symbols, SymbolId id) {
  const Symbol& symbol = symbols[id];
  std::string text = fmt::format("{} {}", kSymbolKindNames[static_cast<size_t>(symbol.kind)],
                                 show_symbol(symbols, id));
  if (symbol.size != 0) text += fmt::format(" size {}", symbol.size);
  for (const SymbolFlag& flag : kSymbolFlags) {
    if (symbol.*flag.member == flag.value) text += fmt::format(" {}", flag.name);
  }
  if (!symbol.data.empty()) text += " data [" + join(symbol.data, show_number) + "]";
  for (const Relocation& item : symbol.relocations) {
    text += fmt::format(" {} {} {}", kPartNames[static_cast<size_t>(item.part)], item.offset,
                        show_symbol(symbols, item.target, item.addend));
  }
  if (symbol.alignment != 1) text += fmt::format(" align {}", symbol.alignment);
  if (symbol.fixed_address) text += " at " + show_number(*symbol.fixed_address);
  if (!symbol.section.empty()) text += " section " + quote(symbol.section);
  if (symbol.unit != 0) text += fmt::format(" unit {}", symbol.unit);
  if (!symbol.description.empty()) text += " described " + quote(symbol.description);
  if (symbol.requests.is_weak) text += " weak";
  if (symbol.requests.constructor != 0)
    text += fmt::format(" constructor {}", symbol.requests.constructor);
  if (symbol.requests.destructor != 0)
    text += fmt::format(" destructor {}", symbol.requests.destructor);
  if (symbol.assembled) text += show_assembled(symbol.assembled);
  return text + show_line(symbol.line) + "\n";
}

std::string show_declarations(const SymbolTable& symbols, const std::vector<std::string>& files,
                              SymbolId entry) {
  std::string text;
  for (const std::string& file : files) text += "file " + quote(file) + "\n";
  for (const SymbolId id : symbols.ids()) text += show_declaration(symbols, id);
  return entry ? text + "entry " + show_symbol(symbols, entry) + "\n" : text;
}

DeclarationParser::DeclarationParser(std::string_view text, const std::string& file,
                                     std::string_view form, unsigned version)
    : in_(text, file) {
  in_.expect(form);
  if (const Token& found = in_.peek(); in_.number(32) != version)
    in_.fail(found, fmt::format("this xcc reads only version {} of this form", version));
  in_.end_line();
  declare_symbols();
}

// Symbols are numbered in the order of their declarations. A body with none declares itself.
void DeclarationParser::declare_symbols() {
  const auto& tokens = in_.tokens();
  for (const bool of_bodies : {false, true}) {
    for (size_t i = 2; i < tokens.size(); ++i) {
      const Token &word = tokens[i - 1], &name = tokens[i];
      if (tokens[i - 2].kind != Kind::newline || name.kind != Kind::symbol) continue;
      const auto kind = keyword<Symbol::Kind>(word, kSymbolKindNames);
      if (of_bodies ? word.text != "func" : !kind) continue;
      if (ids_.try_emplace(name.text, symbols_.size()).second) {
        symbols_.add({.name = name.text,
                      .kind = kind.value_or(Symbol::Kind::function),
                      .is_external = of_bodies});
      } else if (!of_bodies) {
        in_.fail(name, fmt::format("'@{}' is declared twice", name.text));
      }
    }
  }
}

const std::string& DeclarationParser::string() { return in_.expect(Kind::string, "a string").text; }

SymbolId DeclarationParser::symbol() {
  const Token& token = in_.expect(Kind::symbol, "a symbol");
  const auto found = ids_.find(token.text);
  if (found == ids_.end()) in_.fail(token, fmt::format("'@{}' is not declared", token.text));
  return found->second;
}

uint64_t DeclarationParser::addend(unsigned width) {
  return in_.accept("+") || in_.at("-") ? in_.number(width) : 0;
}

// ['!' [file ':'] line]
SourceLine DeclarationParser::source_line() {
  SourceLine where;
  if (!in_.accept("!")) return where;
  where.line = in_.number(32);
  if (in_.accept(":")) where.file = std::exchange(where.line, in_.number(32));
  return where;
}

void DeclarationParser::declaration() {
  if (in_.accept("file")) {
    files_.push_back(string());
  } else if (in_.accept("entry")) {
    entry_ = symbol();
  } else if (keyword<Symbol::Kind>(in_.peek(), kSymbolKindNames)) {
    in_.expect(Kind::word, "a kind of symbol");
    Symbol& declared = symbols_[symbol()];
    while (in_.at(Kind::word)) attribute(declared);
    declared.line = source_line();
  } else {
    in_.fail(in_.peek(), "expected a declaration or a function");
  }
}

// 'size' number | 'data' '[' bytes ']' | part offset symbol [addend] | flag
// | 'assembled' role | 'align' number | ('instruction' | 'bytes') offset line
// | 'weak' | ('constructor' | 'destructor') priority
// | ('at' | 'unit') number | ('section' | 'described') string
void DeclarationParser::attribute(Symbol& declared) {
  const Token& word = in_.expect(Kind::word, "an attribute");
  if (word.text == "size") {
    declared.size = in_.number(32);
  } else if (word.text == "data") {
    list("[", "]", [&] { declared.data.push_back(in_.number(8)); });
  } else if (const auto part = keyword<Relocation::Part>(word, kPartNames)) {
    declared.relocations.push_back(
        {static_cast<uint32_t>(in_.number(32)), symbol(), static_cast<int32_t>(addend(32)), *part});
  } else if (word.text == "assembled") {
    const auto role = keyword<Assembled::Role>(in_.expect(Kind::word, "a role"), kRoleNames);
    if (!role) in_.fail(word, "expected code, constants, data or label");
    declared.assembled.role = *role;
  } else if (word.text == "weak") {
    declared.requests.is_weak = true;
  } else if (word.text == "constructor" || word.text == "destructor") {
    (word.text == "constructor" ? declared.requests.constructor : declared.requests.destructor) =
        in_.number(16);
  } else if (word.text == "at") {
    declared.fixed_address = in_.number(16);
  } else if (word.text == "unit") {
    declared.unit = in_.number(32);
  } else if (word.text == "section" || word.text == "described") {
    (word.text == "section" ? declared.section : declared.description) = string();
  } else if (word.text == "align") {
    declared.alignment = in_.number(16);
  } else if (word.text == "instruction" || word.text == "bytes") {
    declared.assembled.marks.push_back({static_cast<uint32_t>(in_.number(32)),
                                        static_cast<uint32_t>(in_.number(32)),
                                        word.text == "instruction"});
  } else {
    const auto* flag = std::ranges::find(kSymbolFlags, word.text, &SymbolFlag::name);
    if (flag == kSymbolFlags.end())
      in_.fail(word, fmt::format("unknown attribute '{}'", word.text));
    declared.*flag->member = flag->value;
  }
}

}  // namespace xcc::ir
