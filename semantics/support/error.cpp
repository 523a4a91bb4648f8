#include "semantics/support/error.h"

#include <fmt/core.h>

#include <iostream>

#include "semantics/support/messages.h"

namespace xcc {

int run_tool(std::string_view name, const std::function<int()>& body) noexcept {
  try {
    return body();
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    const bool has_place = message.find("error: ") != std::string_view::npos;
    print_messages(fmt::format("{}{}{}", has_place ? "" : fmt::format("{}: error: ", name), message,
                               message.ends_with('\n') ? "" : "\n"));
    return kBadInput;
  } catch (const UsageError& error) {
    std::cerr << name << ": " << error.what() << "\nTry '" << name << " --help'.\n";
    return kWrongUsage;
  } catch (const std::exception& error) {
    std::cerr << name << ": internal error: " << error.what() << "\n";
    return kInternalError;
  }
}

}  // namespace xcc
