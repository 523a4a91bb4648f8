// libFuzzer's entry for each of our parsers. $XCC_PARSER chooses one.
//
// A parser may refuse its input with an InputError. Any other exception is a finding, and so is a
// result that does not survive being printed and read again.
#include <fmt/core.h>

#include <cstdlib>
#include <map>

#include "compiler/frontend/frontend.h"
#include "compiler/link/target.h"
#include "compiler/objects/archive.h"
#include "compiler/objects/object.h"
#include "semantics/ca65/module.h"
#include "semantics/image/formats.h"
#include "semantics/ir/text.h"
#include "semantics/mir/assembler.h"
#include "semantics/mir/text.h"
#include "semantics/support/error.h"

namespace xcc {
namespace {

using Parser = void (*)(std::string_view);

template <class Parse>
void read_again(const std::string& printed, Parse parse) {
  try {
    parse(printed, "printed");
  } catch (const InputError& error) {
    throw InternalError(error.what());
  }
}

void read_again(const ir::Module& unit) { read_again(ir::print(unit), ir::parse); }

void ca65_file(std::string_view text) {
  const ca65::File file{"input.s", std::string(text)};
  read_again(ca65::assemble(file, {.find = [&](auto&&...) { return std::optional(file); }}));
}

void asm_block(std::string_view text) {
  std::vector<mir::Operand> addresses(mir::scan_assembly(text).names.size(), {SymbolId(0)});
  mir::assemble(text, addresses);
}

void archive(std::string_view file) {
  for (const auto& [name, contents] : read_archive(file, "input.a"))
    read_object(contents.value_or(""), name);
}

Parser chosen_parser() {
  const std::map<std::string_view, Parser> parsers{
      {"c", [](std::string_view text) { read_again(compile_c_text(text, "input.c")); }},
      {"xc", [](std::string_view text) { read_again(compile_c_text(text, "input.xc")); }},
      {"ca65", ca65_file},
      {"asm", asm_block},
      {"ir", [](std::string_view text) { read_again(ir::parse(text, "input.ir")); }},
      {"mir",
       [](std::string_view text) {
         read_again(mir::print(mir::parse(text, "input.mir")), mir::parse);
       }},
      {"object", [](std::string_view file) { read_object(file, "input.o"); }},
      {"archive", archive},
      {"image", [](std::string_view file) { read_image(file, format_of(file, "input"), "input"); }},
      {"layout", [](std::string_view text) { parse_target(text, "input.toml"); }},
  };
  const char* name = std::getenv("XCC_PARSER");
  if (name != nullptr && parsers.contains(name)) return parsers.at(name);
  fmt::print(stderr, "Set XCC_PARSER to one of:");
  for (const auto& entry : parsers) fmt::print(stderr, " {}", entry.first);
  fmt::print(stderr, "\n");
  std::_Exit(kWrongUsage);
}

}  // namespace
}  // namespace xcc

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const xcc::Parser parser = xcc::chosen_parser();
  try {
    parser({reinterpret_cast<const char*>(data), size});
  } catch (const xcc::InputError&) {
    return 0;
  }
  return 0;
}
