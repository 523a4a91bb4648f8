#include "fuzz/campaign/folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "semantics/support/error.h"

namespace xcc::fuzz {

namespace fs = std::filesystem;

RunningFolder::RunningFolder(const std::string& folder)
    : scratch_(fs::absolute(folder) / "campaign.scratch"),
      reserve_(scratch_ + "/reserve"),
      lock_(open((folder + "/campaign.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (lock_ < 0) throw InputError(fmt::format("cannot write in '{}': {}", folder, strerror(errno)));
  // Workers do not inherit this kind of lock, so it ends with the campaign's own process.
  if (lockf(lock_, F_TLOCK, 0) != 0 && (errno == EACCES || errno == EAGAIN)) {
    close(lock_);
    throw InputError(fmt::format("another campaign is running in '{}'", folder));
  }
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
}

RunningFolder::~RunningFolder() {
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
  close(lock_);
}

bool RunningFolder::set_space_aside() {
  constexpr off_t kReserveSize = off_t{256} << 10;
  std::error_code ignored;
  fs::create_directory(scratch_, ignored);
  const int file = open(reserve_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) return false;
  const bool has_room =
      posix_fallocate(file, 0, 2 * kReserveSize) == 0 && ftruncate(file, kReserveSize) == 0;
  close(file);
  if (!has_room) give_space_back();
  return has_room;
}

void RunningFolder::give_space_back() { unlink(reserve_.c_str()); }

}  // namespace xcc::fuzz
