// A campaign's folder while it runs: locked, with a place for temporary files, and with some disk
// space set aside, so that results in hand can still be saved when the disk fills up.
#pragma once

#include <string>

namespace xcc::fuzz {

class RunningFolder {
 public:
  // The folder must exist. Throws InputError if another campaign runs there.
  explicit RunningFolder(const std::string& folder);
  RunningFolder(const RunningFolder&) = delete;
  ~RunningFolder();

  // Emptied at the start and the end, so that kill -9 leaves nothing behind for long.
  const std::string& scratch() const { return scratch_; }

  // Gives false unless the disk has room for the reserve, and for some work beside it.
  bool set_space_aside();
  void give_space_back();

 private:
  std::string scratch_, reserve_;
  int lock_ = -1;
};

}  // namespace xcc::fuzz
