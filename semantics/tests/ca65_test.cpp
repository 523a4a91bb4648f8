// The reader of ca65's syntax, against ca65 itself.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "semantics/ca65/line.h"
#include "semantics/ca65/module.h"
#include "semantics/ir/text.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"
#include "semantics/support/text.h"
#include "semantics/support/workspace.h"

namespace xcc {
namespace {

namespace fs = std::filesystem;

const std::vector<std::pair<std::string, uint16_t>> kSegments{
    {"ZEROPAGE", 0x80}, {"CODE", 0x10F0}, {"RODATA", 0x2000}, {"DATA", 0x3000}, {"BSS", 0x4000}};
const std::map<std::string, uint16_t> kImports{{"far_away", 0x56FF}, {"near_by", 0x42}};

// The segments one after another, as if they lay at those addresses.
std::string bytes_of(const ca65::File& source) {
  const auto find = [](const std::string& name, const std::string& from) {
    const std::string path = fs::path(from).parent_path() / name;
    return std::optional(ca65::File{path, read_file(path)});
  };
  const ir::Module assembled = ca65::assemble(source, {.find = find});
  const ir::Module unit = ir::parse(ir::print(assembled), source.path);
  EXPECT_TRUE(unit.symbols == assembled.symbols);
  std::map<std::string, uint16_t> addresses;
  for (const auto& [name, address] : kSegments) addresses[source.path + ":" + name] = address;
  for (const auto& [name, address] : kImports) addresses["asm:" + name] = address;
  std::string all;
  for (const auto& [name, address] : kSegments) {
    const auto segment = std::ranges::find(unit.symbols, source.path + ":" + name, &Symbol::name);
    if (segment == unit.symbols.end()) continue;
    std::vector<uint8_t> bytes = segment->data;
    bytes.resize(segment->size);
    for (const Relocation& pointer : segment->relocations)
      EXPECT_TRUE(pointer.apply(addresses.at(unit.symbols[pointer.target].name), bytes));
    all.append(bytes.begin(), bytes.end());
  }
  return all;
}

std::string bytes_by_ca65(const std::string& path) {
  std::string memory, segments;
  for (const auto& [name, address] : kSegments) {
    memory += fmt::format("{}_AREA: start = {}, size = $F00, file = %O;\n", name, address);
    segments += fmt::format("{0}: load = {0}_AREA, type = rw, align = 16;\n", name);
  }
  std::vector<std::string> link{"ld65", "-C", "a.cfg", "a.o", "-o", "a.bin"};
  for (const auto& [name, address] : kImports)
    link.push_back(fmt::format("-D{}={}", name, address));
  const Workspace folder;
  write_file(folder.path_of("a.cfg"),
             fmt::format("MEMORY {{ {} }} SEGMENTS {{ {} }}", memory, segments));
  for (const auto& command : {{"ca65", "-W0", fs::absolute(path), "-o", "a.o"}, link}) {
    const auto [succeeded, output] = folder.run(command);
    EXPECT_TRUE(succeeded) << output;
  }
  return read_file(folder.path_of("a.bin"));
}

TEST(Ca65, GivesTheBytesThatCa65Gives) {
  if (!find_tool("ca65")) GTEST_SKIP() << "ca65 is not installed";
  for (const char* name : {"modes", "data", "scopes", "macros"}) {
    const std::string path = fmt::format("fixtures/assembly/{}.s", name);
    EXPECT_EQ(bytes_of({path, read_file(path)}), bytes_by_ca65(path)) << path;
  }
}

TEST(Ca65, LineEndsAndAByteOrderMarkChangeNothing) {
  const std::string path = "fixtures/assembly/macros.s";
  for (const char* end : {"\r\n", "\r", " \n\n"}) {
    std::string text = "\xEF\xBB\xBF";
    for (const std::string& line : split_lines(read_file(path))) text += line + end;
    EXPECT_EQ(bytes_of({path, text}), bytes_of({path, read_file(path)}));
  }
}

TEST(Ca65, LinesKeepTheirText) {
  const auto lines = ca65::read_lines("\nloop:\tLDA (p),Y ; \xFF next\n  ?");
  ASSERT_EQ(lines.size(), 3);
  EXPECT_EQ(lines[1].text, "loop:\tLDA (p),Y ; \xFF next");
  EXPECT_EQ(ca65::label_length(lines[1].tokens), 2);
  EXPECT_EQ(ca65::read_operand(ca65::Tokens(lines[1].tokens).subspan(3)).mode,
            cpu::Mode::indirect_y);
  EXPECT_EQ(lines[2].tokens[0].kind, ca65::Token::Kind::bad);
}

TEST(Ca65, MistakesAreExplained) {
  // '|' ends a line.
  const std::pair<std::string, std::string> kCases[] = {
      {"nop|lda #256", "x.s:2: error: 256 is not in the range from 0 to 255\n    2 | lda #256"},
      {"lax $10|stx $10,x", "x.s:2: error: 'stx' has no such addressing mode"},
      {"jmp absent", "'absent' is not defined"},
      {"one:|@l: nop|two: bne @l", "'@l' is not defined"},
      {"bne :+", "no such unnamed label"},
      {"l: nop|l: nop", "'l' is defined twice"},
      {"l: nop|.import l", "both defined and imported"},
      {".export absent", "'absent' is not defined"},
      {"l: .res 127|bne l", "the branch goes -129 bytes"},
      {".data|l: .code|bne l", "its own segment"},
      {"l: lda (l),y", "not in page zero"},
      {"l: .word l * 2", "'*' needs a number"},
      {".byte 1 / 0", "division by zero"},
      {".byte \"open", "the string does not end"},
      {".word $123456789", "not a number"},
      {".org $600", "the linker places"},
      {".proc p", "x.s:1: error: this '.proc' has no '.endproc'"},
      {".if 1", "has no '.endif'"},
      {".endif", "has no '.if'"},
      {".macro m", "has no '.endmacro'"},
      {".macro m|.error \"no\"|.endmacro|m", "x.s:4: note: reached from here"},
      {".include \"absent\"", "cannot find 'absent'"},
      {".assert 1 > 2, error, \"order\"", "error: order"},
      {"p = q|q = p|.byte p", "depends on itself"},
      {".macro m|m|.endmacro|m", "nested too deeply"},
      {".define p p|p", "nested too deeply"},
      {".byte " + std::string(100000, '('), "nested too deeply"},
      {".repeat 2000000000|.endrepeat", "too much text"},
      {".res 40000|.res 40000", "passes 64 KB"},
  };
  for (auto [text, wanted] : kCases) {
    std::ranges::replace(text, '|', '\n');
    try {
      ca65::assemble({"x.s", text});
      ADD_FAILURE() << "accepted: " << text;
    } catch (const InputError& error) {
      EXPECT_NE(std::string(error.what()).find(wanted), std::string::npos) << error.what();
    }
  }
}

}  // namespace
}  // namespace xcc
