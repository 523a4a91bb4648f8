// The Atari as a program sees it: RAM, DOS's loader, text output through CIO, and the simulator's
// ports. There is no ROM. A jump to one of its entry points is caught and served here.
#pragma once

#include "sim/machine/computer.h"

namespace xcc::sim {

class Atari : public Computer {
 public:
  // Where JMP ($000A) and the program's last RTS lead. The status is then in A.
  static constexpr uint16_t kDosEntry = 0xE471;

  Atari(const Image& image, const Settings& settings);

 private:
  bool has_exited() const override;
  bool serve() override;
  void on_frame() override;
  void on_access(Access access) override;
  void continue_loading();
  void serve_cio();
  void put_text(uint16_t block, bool is_record);
  bool get_text(uint16_t block, bool is_record);

  const Image& image_;
  size_t loaded_segments_ = 0;
  bool has_clock_ = true;  // until the program writes over it
};

Outcome run_atari(const Image& image, const Settings& settings = {});

}  // namespace xcc::sim
