#include "sim/machine/programs.h"

#include "semantics/image/formats.h"
#include "sim/machine/atari.h"
#include "sim/machine/board.h"
#include "sim/machine/c64.h"
#include "sim/machine/xex.h"

namespace xcc::sim {

Image read_program(std::string_view file, const std::string& name) {
  const Format format = format_of(file, name);
  return format == Format::xex ? read_xex(file, name) : read_image(file, format, name);
}

std::unique_ptr<Computer> computer_for(const Image& image, const Settings& settings) {
  if (image.format == Format::xex) return std::make_unique<Atari>(image, settings);
  if (image.format == Format::prg) return std::make_unique<C64>(image, settings);
  if (image.format == Format::nes) return std::make_unique<Nes>(image, settings);
  return std::make_unique<Board>(image, settings);
}

Outcome run_program(const Image& image, const Settings& settings) {
  return computer_for(image, settings)->run();
}

}  // namespace xcc::sim
