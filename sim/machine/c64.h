// The Commodore 64 as a program sees it: RAM, a start from BASIC, the KERNAL's console and its
// clock. There is no ROM. A jump to one of its entry points is caught and served here.
#pragma once

#include "sim/machine/computer.h"

namespace xcc::sim {

class C64 : public Computer {
 public:
  C64(const Image& image, const Settings& settings);

 private:
  bool has_exited() const override;
  bool serve() override;
  void on_frame() override;
  void put_petscii(uint8_t code);
  uint8_t get_petscii();

  bool is_echoed_ = false;  // the terminal has already ended the line that was just read
};

}  // namespace xcc::sim
