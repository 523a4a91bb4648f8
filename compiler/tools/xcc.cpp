#include "compiler/driver/driver.h"

int main(int argc, char** argv) {
  return xcc::run_tool("xcc", [&] {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    return xcc::run_command(xcc::parse_command_line(arguments));
  });
}
