#include "compiler/frontend/linking/library.h"

#include <algorithm>
#include <cctype>

#include "compiler/frontend/frontend.h"
#include "compiler/frontend/linking/formats.h"
#include "compiler/support/embedded.h"

namespace xcc::c {
namespace {

constexpr std::string_view kFolder = "runtime/libc/";

bool is_name_part(unsigned char character) { return std::isalnum(character) || character == '_'; }

// In the library, an external definition starts in the first column, and its name is the last word
// before any punctuation.
std::string_view name_defined_by(std::string_view line) {
  if (line.empty() || !is_name_part(line[0])) return {};
  for (const std::string_view keyword : {"static ", "extern ", "typedef ", "enum "}) {
    if (line.starts_with(keyword)) return {};
  }
  line = line.substr(0, line.find_first_of("([=;"));
  while (!is_name_part(line.back())) line.remove_suffix(1);
  return line.substr(line.find_last_of(" *") + 1);
}

std::string stem_of(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return std::string(path.substr(0, path.find('.')));
}

ir::Module only_definition(const ir::Module& unit, const std::string& name) {
  ir::Module part{.symbols = unit.symbols, .files = unit.files};
  for (Symbol& symbol : part.symbols) symbol.is_defined &= symbol.name == name;
  for (const auto& [id, fn] : unit.functions) {
    if (!part.symbols[id].is_defined) continue;
    part.functions.emplace(id, fn).first->second.is_library = true;
    for (const SymbolId local : fn.locals) part.symbols[local].is_defined = true;
  }
  for (Symbol& symbol : part.symbols) {
    if (!symbol.is_defined) symbol.relocations.clear();
  }
  return part;
}

}  // namespace

std::map<std::string, std::string_view> index_library() {
  std::map<std::string, std::string_view> paths;
  for (auto [path, text] : embedded_files()) {
    if (!path.starts_with(kFolder)) continue;
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      if (const auto name = name_defined_by(line); !name.empty()) paths.emplace(name, path);
      text.remove_prefix(std::min(text.size(), line.size() + 1));
    }
  }
  return paths;
}

void Library::fit_to(const ir::Module& program) {
  std::ranges::move(describe_formats(program), std::back_inserter(options_.macros));
  for (const Symbol& symbol : program.symbols) {
    if (symbol.requests.constructor != 0) options_.macros.push_back({"__HAS_CONSTRUCTORS"});
    if (symbol.requests.destructor != 0) options_.macros.push_back({"__HAS_DESTRUCTORS"});
    if (symbol.is_defined || !paths_.contains(symbol.name)) continue;
    options_.macros.push_back({"__NEEDS_" + symbol.name});
    options_.macros.push_back({"__NEEDS_UNIT_" + stem_of(paths_.at(symbol.name))});
  }
}

std::optional<ir::Module> Library::definition_of(const std::string& name) {
  const auto path = paths_.find(name);
  if (path == paths_.end()) return std::nullopt;
  return only_definition(unit(path->second), name);
}

const ir::Module& Library::unit(std::string_view path) {
  const auto [found, is_new] = units_.try_emplace(path);
  ir::Module& unit = found->second;
  if (!is_new) return unit;
  unit = compile_c_text(embedded_files().at(path),
                        std::string(kOwnFolder).append(path.substr(kFolder.size())), options_);
  for (Symbol& symbol : unit.symbols) {
    if (symbol.is_external || !symbol.is_defined || symbol.kind == Symbol::Kind::local) continue;
    symbol.name = stem_of(path).append(".").append(symbol.name);
    symbol.is_external = true;
    paths_.emplace(symbol.name, path);
  }
  return unit;
}

}  // namespace xcc::c
