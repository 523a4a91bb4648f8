// The named warnings, and the -W flags that choose among them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace xcc::c {

enum class Warning : uint8_t {
  array_bounds,
  asm_clobbers,
  attributes,
  char_sign,
  cpp,
  discarded_qualifiers,
  div_by_zero,
  empty_body,
  empty_struct,
  excess_initializers,
  extra_semi,
  extra_tokens,
  format,
  implicit_function_declaration,
  implicit_int,
  implicit_library_declaration,
  incompatible_pointer_types,
  int_conversion,
  macro_redefined,
  missing_declarations,
  multichar,
  overflow,
  parentheses,
  pedantic,
  pointer_arith,
  pointer_order,
  pointer_sign,
  record_cast,
  return_local_addr,
  return_mismatch,
  return_type,
  shared_not_volatile,
  shared_tearing,
  shift_count,
  string_compare,
  type_limits,
  type_mismatch,
  uninitialized,
  unknown_escape,
  unknown_pragmas,
  unused_function,
  unused_handler,
  unused_label,
  unused_parameter,
  unused_value,
  unused_variable,
  void_conditional,
  widened_wrap,
};
inline constexpr size_t kWarningCount = static_cast<size_t>(Warning::widened_wrap) + 1;

std::string_view name_of(Warning warning);

// The older the code, the fewer warnings start as errors.
enum class Age : uint8_t { modern, old_style, c89 };

class WarningSettings {
 public:
  // Each flag is what follows -W, such as "all" or "no-overflow". As in gcc, one that names a
  // warning wins over one for a group, whatever their order.
  explicit WarningSettings(std::span<const std::string> flags, Age age = Age::modern);

  bool is_enabled(Warning warning) const { return enabled_[static_cast<size_t>(warning)]; }
  bool is_error(Warning warning) const { return errors_[static_cast<size_t>(warning)]; }

 private:
  std::array<bool, kWarningCount> enabled_{}, errors_{};
};

bool is_warning_flag(std::string_view flag);

}  // namespace xcc::c
