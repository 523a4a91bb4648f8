// The linked program as ca65 source, with the headers of its file.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "compiler/link/layout.h"
#include "compiler/link/names.h"
#include "compiler/link/output/writers.h"
#include "semantics/mir/syntax.h"

namespace xcc {
namespace {

using linker::Code;
using linker::Layout;
using linker::show_addend;
using mir::Mode;
using mir::Operand;

constexpr uint32_t kBytesPerLine = 16;

class Ca65Writer {
 public:
  Ca65Writer(const Layout& layout, const Image& image, const std::vector<std::string>& files)
      : layout_(layout), image_(image), files_(files) {}

  std::string write() {
    text_ =
        "; Made by xcc. To build it: ca65 FILE.s && ld65 -t none -S 0 -D __STACKSTART__=0x10000 "
        "FILE.o\n\n";
    choose_names();
    const std::set<SymbolId> loaded(layout_.loaded.begin(), layout_.loaded.end());
    for (const auto& [id, address] : layout_.addresses) {
      if (!loaded.contains(id) || address <= 0xFF)
        text_ += fmt::format("{} = ${:04X}\n", names_.at(id), address);
    }
    const bool is_xex = image_.format == Format::xex;
    const std::string header = is_xex ? "\xFF\xFF" : file_header(image_);
    write_bytes({header.begin(), header.end()}, 0, header.size());
    if (!is_xex) end_ = first_stored_address(image_);
    for (std::span rest(layout_.loaded); !rest.empty();) rest = rest.subspan(write_segment(rest));
    if (is_xex)
      text_ += fmt::format("\n\t.word ${:04X}, ${:04X}, {}\n", kRunAddress, kRunAddress + 1,
                           names_.at(layout_.startup));
    if (!image_.chr.empty()) text_ += "\n\t.org 0  ; CHR ROM\n";
    write_bytes(image_.chr, 0, image_.chr.size());
    return std::move(text_);
  }

 private:
  // As in cc65, a leading underscore keeps C's names apart from the assembler's.
  void choose_names() {
    std::set<std::string> taken;
    for (const auto& [id, address] : layout_.addresses) {
      std::string name = "_" + linker::as_identifier(layout_.symbols[id].name);
      while (!taken.insert(name).second) name += fmt::format("_{}", id.index);
      names_[id] = name;
    }
  }

  // Writes the first symbols that follow one another in memory, and gives how many they are.
  size_t write_segment(std::span<const SymbolId> ids) {
    const uint32_t start = layout_.addresses.at(ids.front());
    uint32_t end = start;
    size_t count = 0;
    while (count < ids.size() && layout_.addresses.at(ids[count]) == end)
      end += layout_.size_of(ids[count++]);
    if (image_.format == Format::xex) {
      text_ += fmt::format("\n\t.word ${:04X}, ${:04X}\n", start, end - 1);
    } else if (start != end_) {
      text_ += fmt::format("\n\t.res {}, ${:02X}\n", start - end_, kPadding);
    }
    end_ = end;
    text_ += fmt::format("\t.org ${:04X}\n", start);
    for (const SymbolId id : ids.first(count)) {
      text_ += fmt::format("\n{}{}:\n", start <= 0xFF ? "; " : "", names_.at(id));
      if (layout_.code.contains(id)) {
        write_code(layout_.code.at(id));
      } else {
        write_object(layout_.symbols[id]);
      }
    }
    return count;
  }

  std::string show_operand(const Operand& operand) const {
    if (!operand.symbol && !operand.label)
      return fmt::format("${:02X}", layout_.value_of(operand, {}));
    const std::string name =
        operand.symbol ? names_.at(operand.symbol) : fmt::format("@L{}", operand.label.index);
    if (operand.part == Operand::Part::whole) return name + show_addend(operand.offset);
    return (operand.part == Operand::Part::low ? "<" : ">") +
           (operand.offset == 0 ? name : "(" + name + show_addend(operand.offset) + ")");
  }

  // ca65 chooses the length of an address by its value, so the exceptions are spelled out.
  std::string show_instruction(const mir::Inst& inst, const Code& code) const {
    std::string operand = show_operand(inst.operand);
    const uint16_t value = layout_.value_of(inst.operand, code);
    const int64_t base = inst.operand.symbol ? layout_.addresses.at(inst.operand.symbol) : 0;
    const bool is_absolute = inst.mode >= Mode::absolute && inst.mode <= Mode::absolute_y;
    const bool is_short = inst.mode >= Mode::zero_page && inst.mode <= Mode::zero_page_y;
    if (is_absolute && !inst.operand.label && base + inst.operand.offset != value)
      operand = ".loword(" + operand + ")";
    if (is_absolute && value <= 0xFF) operand = "a:" + operand;
    if (is_short && value > 0xFF) operand = "<(" + operand + ")";
    std::string text = mir::show_instruction(inst.op, inst.mode, operand);
    return is_short ? text.erase(text.find("z:"), 2) : text;
  }

  void write_code(const Code& code) {
    SourceLine last;
    for (const Code::Line& line : code.lines) {
      const mir::Inst& inst = line.inst;
      if (inst.kind == mir::Inst::Kind::label) {
        text_ += show_operand(inst.operand) + ":\n";
        continue;
      }
      const std::string place = linker::show_line(files_, inst.line);
      if (!place.empty() && std::exchange(last, inst.line) != inst.line)
        text_ += fmt::format("\t; {}\n", place);
      text_ +=
          "\t" +
          (line.is_byte ? ".byte " + show_operand(inst.operand) : show_instruction(inst, code)) +
          "\n";
    }
  }

  void write_object(const Symbol& object) {
    std::vector<Relocation> relocations = object.relocations;
    std::ranges::sort(relocations, {}, &Relocation::offset);
    uint32_t done = 0;
    for (const auto& pointer : relocations) {
      write_bytes(object.data, done, pointer.offset);
      std::string address = names_.at(pointer.target) + show_addend(pointer.addend);
      if (pointer.addend != 0) address = fmt::format(".loword({})", address);
      const std::string_view directive = pointer.part == Relocation::Part::word   ? ".word"
                                         : pointer.part == Relocation::Part::high ? ".hibytes"
                                                                                  : ".lobytes";
      text_ += fmt::format("\t{} {}\n", directive, address);
      done = pointer.offset + pointer.size();
    }
    write_bytes(object.data, done, object.size);
  }

  void write_bytes(const std::vector<uint8_t>& data, uint32_t first, uint32_t end) {
    const uint32_t given = std::clamp<uint32_t>(data.size(), first, end);
    for (uint32_t i = first; i < given; ++i) {
      const uint32_t column = (i - first) % kBytesPerLine;
      text_ += fmt::format("{}${:02X}", column == 0 ? "\t.byte " : ",", data[i]);
      if (column + 1 == kBytesPerLine || i + 1 == given) text_ += "\n";
    }
    if (given < end) text_ += fmt::format("\t.res {}, 0\n", end - given);
  }

  const Layout& layout_;
  const Image& image_;
  const std::vector<std::string>& files_;
  std::map<SymbolId, std::string> names_;
  std::string text_;
  uint32_t end_ = 0;  // of the latest segment
};

}  // namespace

std::string write_assembly(const mir::Program& program, const Target& target,
                           const Options& options) {
  const Layout layout = linker::lay_out(program, target, options);
  return Ca65Writer(layout, linker::image_of(layout, target), program.files).write();
}

}  // namespace xcc
