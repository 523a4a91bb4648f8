// The labels of a program, in the forms that emulators read.
#include <fmt/core.h>

#include <cctype>
#include <set>

#include "compiler/link/names.h"
#include "compiler/link/output/debug_info.h"

namespace xcc {

static std::string unique_label(std::string name, std::set<std::string>& taken) {
  if (std::isdigit(name[0]) != 0) name.insert(0, "_");
  while (!taken.insert(name).second) name += '_';
  return name;
}

// Mesen counts from the start of each memory.
static std::string mesen_label(const debug::Object& object, std::string_view name,
                               uint16_t rom_start) {
  constexpr uint16_t kInternalRamEnd = 0x0800, kWorkRam = 0x6000, kCartridge = 0x8000;
  const uint16_t address = object.address;
  const auto [memory, start] = address >= rom_start ? std::pair('P', +rom_start)
                               : address >= kWorkRam && address < kCartridge
                                   ? std::pair('W', +kWorkRam)
                               : address < kInternalRamEnd ? std::pair('R', 0)
                                                           : std::pair('G', 0);
  const unsigned first = address - start;
  if (object.function != debug::kNone || object.size < 2)
    return fmt::format("{}:{:04X}:{}\n", memory, first, name);
  return fmt::format("{}:{:04X}-{:04X}:{}\n", memory, first, first + object.size - 1, name);
}

Labels labels_of(const debug::Info& info, const Image& image) {
  const bool is_atari = image.format == Format::xex, is_nes = image.format == Format::nes;
  Labels labels{is_atari ? ".lab" : is_nes ? ".mlb" : ".vs"};
  std::set<std::string> taken;
  // VICE keeps the names of registers for itself.
  if (!is_atari && !is_nes) taken = {"A", "X", "Y", "PC", "SP", "FL"};
  for (const debug::Object& object : info.objects) {
    const std::string name = unique_label(linker::as_identifier(object.name), taken);
    labels.text += is_atari ? fmt::format("{:04X} {}\n", object.address, name)
                   : is_nes ? mesen_label(object, name, first_stored_address(image))
                            : fmt::format("al C:{:04X} .{}\n", object.address, name);
  }
  return labels;
}

}  // namespace xcc
