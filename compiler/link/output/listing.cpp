// The listing: every address of the file, with its bytes, its cycles and its line of source.
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "compiler/link/layout.h"
#include "compiler/link/names.h"
#include "compiler/link/output/writers.h"
#include "semantics/mir/syntax.h"
#include "semantics/support/text.h"

namespace xcc {
namespace {

using linker::Code;
using linker::Layout;
using mir::Mode;
using Bytes = std::span<const uint8_t>;

constexpr size_t kBytesPerRow = 8;

std::string show_bytes(Bytes bytes) {
  std::string text;
  for (const uint8_t byte : bytes) text += fmt::format("{}{:02X}", text.empty() ? "" : " ", byte);
  return text;
}

std::string show_cycles(const cpu::Opcode& opcode) {
  const bool is_indexed = opcode.mode == Mode::absolute_x || opcode.mode == Mode::absolute_y ||
                          opcode.mode == Mode::indirect_y;
  const bool can_take_more =
      opcode.kind == cpu::Kind::branch || (is_indexed && opcode.kind == cpu::Kind::read);
  return fmt::format("{}{}", cpu::base_cycles(opcode.op, opcode.mode), can_take_more ? "+" : "");
}

class ListingWriter {
 public:
  ListingWriter(const Layout& layout, const std::vector<std::string>& files,
                const SourceReader& read_source)
      : layout_(layout), files_(files), read_source_(read_source) {}

  std::string write() {
    text_ =
        "; Address, bytes, cycles, instruction. A '+' marks what takes longer when it branches or\n"
        "; crosses a page.\n";
    for (const SymbolId id : layout_.loaded) {
      const std::vector<uint8_t> bytes = layout_.bytes_of(id);
      text_ += fmt::format("\n{}:  ; {} bytes\n", layout_.symbols[id].name, bytes.size());
      start_ = layout_.addresses.at(id);
      last_line_ = {};
      if (layout_.code.contains(id)) {
        write_function(layout_.code.at(id), bytes);
      } else {
        write_object(layout_.symbols[id], bytes);
      }
    }
    return std::move(text_);
  }

 private:
  void write_function(const Code& code, Bytes bytes) {
    for (const Code::Line& line : code.lines) {
      if (line.size() == 0) continue;
      if (line.is_byte) return write_data(line.offset, bytes.subspan(line.offset));
      write_source(line.inst.line);
      write_instruction(line.offset, bytes.subspan(line.offset, line.size()), line.inst.operand);
    }
  }

  void write_object(const Symbol& object, Bytes bytes) {
    std::vector<Assembled::Mark> marks = object.assembled.marks;
    if (marks.empty()) marks.push_back({.line = object.line.line});
    for (size_t i = 0; i < marks.size(); ++i) {
      const auto [offset, line, is_instruction] = marks[i];
      const size_t end = i + 1 < marks.size() ? marks[i + 1].offset : bytes.size();
      write_source({object.line.file, line});
      if (is_instruction) {
        write_instruction(offset, bytes.subspan(offset, end - offset), {});
      } else {
        write_data(offset, bytes.subspan(offset, end - offset));
      }
    }
  }

  void write_source(SourceLine where) {
    const std::string place = linker::show_line(files_, where);
    if (place.empty() || std::exchange(last_line_, where) == where) return;
    const auto [source, is_new] = sources_.try_emplace(files_[where.file]);
    if (is_new) source->second = split_lines(read_source_(source->first));
    std::string_view line;
    if (where.line <= source->second.size()) line = source->second[where.line - 1];
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    text_ += fmt::format("; {}:{}{}\n", place, line.empty() ? "" : " ", line);
  }

  void write_instruction(uint32_t offset, Bytes bytes, const mir::Operand& operand) {
    if (bytes.empty()) return;
    const cpu::Opcode& opcode = cpu::opcodes()[bytes[0]];
    if (!opcode.is_documented || bytes.size() != cpu::size_of(opcode.mode))
      return write_data(offset, bytes);
    const bool is_branch = opcode.mode == Mode::relative;
    uint16_t value = bytes.size() == 3 ? bytes[1] + 256 * bytes[2] : bytes.back();
    if (is_branch) value = start_ + offset + 2 + static_cast<int8_t>(value);
    std::string instruction = mir::show_instruction(
        opcode.op, opcode.mode,
        fmt::format("${:0{}X}", value, is_branch || bytes.size() == 3 ? 4 : 2));
    if (operand.symbol) {
      instruction = fmt::format("{:14}; {}{}", instruction, layout_.symbols[operand.symbol].name,
                                linker::show_addend(operand.offset));
    }
    text_ += fmt::format("{:04X}  {:10}{:4}{}\n", start_ + offset, show_bytes(bytes),
                         show_cycles(opcode), instruction);
  }

  void write_data(uint32_t offset, Bytes bytes) {
    for (size_t done = 0; done < bytes.size(); done += kBytesPerRow) {
      const Bytes row = bytes.subspan(done, std::min(kBytesPerRow, bytes.size() - done));
      text_ += fmt::format("{:04X}  {}\n", start_ + offset + done, show_bytes(row));
    }
  }

  const Layout& layout_;
  const std::vector<std::string>& files_;
  const SourceReader& read_source_;
  std::map<std::string, std::vector<std::string>> sources_;
  uint16_t start_ = 0;
  SourceLine last_line_;
  std::string text_;
};

}  // namespace

std::string write_listing(const mir::Program& program, const Target& target, const Options& options,
                          const SourceReader& read_source) {
  const Layout layout = linker::lay_out(program, target, options);
  return ListingWriter(layout, program.files, read_source).write();
}

}  // namespace xcc
