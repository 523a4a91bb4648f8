// Runs the xcc command in a test.
#pragma once

#include <cstdlib>
#include <filesystem>

#include "compiler/driver/driver.h"
#include "compiler/tests/contains.h"
#include "semantics/support/files.h"
#include "sim/machine/programs.h"

namespace xcc {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

// Each test runs in a folder of its own.
class Driver : public testing::Test {
 protected:
  void SetUp() override {
    folder_ = testing::TempDir() + "xcc-driver-XXXXXX";
    fs::current_path(mkdtemp(folder_.data()));
    write_file("main.c",
               "#include <stdio.h>\nint main(void) { int n = 6; puts(\"hi\"); return n * 7; }\n");
  }
  void TearDown() override {
    fs::current_path(home);
    fs::remove_all(folder_);
  }

  int xcc(const Arguments& arguments) {
    testing::internal::CaptureStderr();
    const int status = run_tool("xcc", [&] { return run_command(parse_command_line(arguments)); });
    messages = testing::internal::GetCapturedStderr();
    return status;
  }

  static sim::Outcome run(const std::string& path) {
    return sim::run_program(sim::read_program(read_file(path), path));
  }

  std::string messages;
  const fs::path home = fs::current_path();

 private:
  std::string folder_;
};

}  // namespace xcc
