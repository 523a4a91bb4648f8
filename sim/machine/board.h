// A computer that starts at the reset vector of its ROM, and has RAM everywhere else.
#pragma once

#include "sim/machine/computer.h"

namespace xcc::sim {

class Board : public Computer {
 public:
  Board(const Image& image, const Settings& settings);

 protected:
  void on_access(Access access) override;

 private:
  bool has_exited() const override;
  bool handles_brk() const override;

  std::vector<uint8_t> rom_;  // by address
};

// Of the NES's devices there is only the vertical blank, with its flag and its NMI.
class Nes : public Board {
 public:
  Nes(const Image& image, const Settings& settings);

 private:
  void on_access(Access access) override;
  void on_frame() override;
};

}  // namespace xcc::sim
