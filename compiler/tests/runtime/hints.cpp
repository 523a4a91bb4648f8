#include "compiler/tests/runtime/hints.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>

#include "compiler/link/routines/macros.h"
#include "compiler/support/embedded.h"
#include "compiler/tests/runtime/invariants.h"
#include "semantics/support/error.h"

namespace xcc {
namespace {

using namespace invariants;

struct Loop {
  std::string_view function, label;
  Invariant invariant;
};

std::vector<Loop> loops() {
  return {
      {"__xcc_mul_8_8_8", "test", shift_and_add("a", "term", "bits")},
      {"__xcc_umul_8_8_16", "loop",
       rotate_and_add({.byte = "right", .top = "a", .term = "left", .bits_per_trip = 2})},
      {"__xcc_mul_16_16_16", "test", shift_and_add_high_byte("a", "bits", "right_high")},
      {"__xcc_multiply16.multiply_and_add", "test", shift_and_add("x a", "left:2", "right")},
      {"__xcc_umul_16_8_32", "loop",
       rotate_and_add({.byte = "byte", .top = "sum a", .term = "word:2"})},
      {"__xcc_umul_16_16_32", "low_loop",
       rotate_and_add({.byte = "right",
                       .top = "middle a",
                       .term = "left:2",
                       .waiting = "right+1",
                       .bits_per_trip = 2})},
      {"__xcc_umul_16_16_32", "test",
       shift_and_add("right middle high a", "left:2 top", "right+1")},
      {"__xcc_mul_32_32_32", "test3", shift_and_add_high_byte("product:3 a", "term", "right+3")},
      {"__xcc_mul_32_32_32", "test2", shift_and_add_high_byte("product:3 a", "term:2", "right+2")},
      {"__xcc_mul_32_32_32", "test1", shift_and_add_high_byte("product:3 a", "term:3", "right+1")},
      {"__xcc_mul_32_32_32", "test0", shift_and_add("product:3 a", "left:4", "right")},
      {"__xcc_mul_64_64_64", "skip", leading_zeros("right:8")},
      {"__xcc_mul_64_64_64", "byte", product_of_top_bytes("product:8")},
      {"__xcc_mul_64_64_64", "bit", product_of_top_bits("product:8", "bits", "index")},

      {"__xcc_udivrem_8_8", "loop", long_division({.shifter = "left c", .remainder = "a"})},
      {"__xcc_udivrem_16_8", "high_loop",
       long_division({.shifter = "left+1 c", .remainder = "a", .lowest_bit = 8})},
      {"__xcc_udivrem_16_8", "low_loop", long_division({.shifter = "left c", .remainder = "a"})},
      {"__xcc_udivrem_16_16", "loop", long_division({.shifter = "left c", .remainder = "rest a"})},
      {"__xcc_udivrem_16_16_fast", "again", repeated_subtraction("a x", "y")},
      {"__xcc_udivrem_32_16_fast", "byte", quotient_of_top_bytes("work:4", "a", "work+5:5")},
      {"__xcc_udivrem_32_16_fast", "word_byte",
       quotient_of_top_bytes("work:4", "rest a", "work+6:4")},
      {"__xcc_udivrem_32_16", "byte", quotient_of_top_bytes("work:4", "work+4:4", "work+8:2")},
      {"__xcc_udivrem_32_16", "loop",
       long_division({.shifter = "bits c", .remainder = "work+4 a", .lowest_byte = "index"})},
      {"__xcc_udivrem_32_32", "loop",
       long_division({.shifter = "work:2", .remainder = "work+4:4", .trips = 16})},
      {"__xcc_udivrem_64_64", "skip", leading_zeros("work:8")},
      {"__xcc_udivrem_64_64", "byte", quotient_of_top_bytes("work:8", "work+8:8", "work+16:8")},
      {"__xcc_udivrem_64_64", "compare", equal_top_bytes("work+8:8", "work+16:8")},
      {"__xcc_udivrem_64_64", "bit",
       long_division({.shifter = "bits",
                      .remainder = "work+8:8",
                      .counter = "count",
                      .lowest_byte = "index"})},

      {"__xcc_mul_16_16_16_small", "test", shift_and_add("x a", "factors:2", "factors+2:2")},
      {"__xcc_umul_16_16_32_small", "loop",
       rotate_and_add({.byte = "right:2", .top = "middle a", .term = "left:2"})},
      {"__xcc_mul_32_32_32_small", "test", shift_and_add("product:4", "term:4", "bits:4")},
      {"__xcc_udivrem_16_8_small", "loop",
       long_division({.shifter = "quotient:2", .remainder = "a", .trips = 16})},
      {"__xcc_udivrem_16_16_small", "loop",
       long_division({.shifter = "word:2", .remainder = "word+2:2", .trips = 16})},
      {"__xcc_udivrem_32_32_small", "loop",
       long_division(
           {.shifter = "long:4", .remainder = "long+4:4", .counter = "count", .trips = 32})},
  };
}

std::map<std::string_view, Lemmas> lemmas() {
  return {
      {"__xcc_smul_8_8_16", signed_product_from_unsigned("left", "right")},
      {"__xcc_smul_16_16_32_small", signed_product_from_unsigned("left:2", "right:2")},
      {"__xcc_smul_16_16_32", product_of_magnitudes("left:2", "right:2")},
      {"__xcc_mul_8_8_8_fast", product_from_bytes("x", "right")},
      {"__xcc_umul_8_8_16_fast", product_from_bytes("x", "right")},
      {"__xcc_smul_8_8_16_fast", product_from_bytes("x", "right", true)},
      {"__xcc_mul_16_8_16_fast", product_from_bytes("x left+1", "right")},
      {"__xcc_mul_16_16_16_fast", product_from_bytes("x left+1", "right:2")},
      {"__xcc_smul_16_16_32_fast", signed_product_from_rows},
      {"__xcc_mul_32_32_32_fast",
       product_from_halves("left:2 left_high:2", "right:2 right_high:2")},
      {"__xcc_mul_64_64_64", zero_multiplier},
      {"__xcc_udivrem_16_8_fast", small_high_byte},
      {"__xcc_udivrem_16_16_fast", small_high_byte},
      {"__xcc_udivrem_64_64", small_dividend},
  };
}

// A label at the start of a macro has the macro's name and arguments as its use.
struct Label {
  std::string name;
  std::vector<Places> use;
};

Label label_on(std::string line) {
  Label label{line.substr(0, line.find(':'))};
  if (line.find(": ;") == std::string::npos) return label;
  std::erase(line, '@');
  std::istringstream words(line.substr(line.find(';') + 1));
  label.use.assign(std::istream_iterator<std::string>(words), {});
  return label;
}

// The labels of each function, in the order of their ids, by the function's name in a program.
std::map<std::string, std::vector<Label>> labels_by_function() {
  constexpr std::string_view kFolder = "runtime/asm/", kHeading = "func @";
  std::map<std::string, std::vector<Label>> labels;
  for (const auto& [path, text] : embedded_files()) {
    if (!path.starts_with(kFolder) || !path.ends_with(".mir")) continue;
    const std::string file(path.substr(kFolder.size(), path.find('.') - kFolder.size()));
    std::istringstream lines(expand_runtime_macros(text));
    std::string function;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with(kHeading)) {
        function = line.substr(kHeading.size(), line.find('(') - kHeading.size());
        if (!function.starts_with("__xcc_")) function.insert(0, "__xcc_" + file + ".");
        labels[function] = {};
      } else if (line.find(':') < line.find(' ')) {
        labels.at(function).push_back(label_on(line));
      }
    }
  }
  return labels;
}

mir::LabelId id_of(const std::vector<Label>& labels, std::string_view name) {
  const auto label = std::ranges::find(labels, name, &Label::name);
  if (label == labels.end()) throw InternalError("no such label: " + std::string(name));
  return mir::LabelId(label - labels.begin());
}

// The macros that are stretches.
Invariant claim_of(const std::vector<Places>& use) {
  const std::string& macro = use[0];
  if (macro == "product") return product(use[1], use[2]);
  if (macro == "add_row") return add_row(use[1] == "left" ? "right:2" : "x left+1", use[1]);
  if (macro == "add_top_row") return add_top_row;
  if (macro == "add_low_product") return add_low_product(use[1], use[2]);
  if (macro == "add_upper_product") return add_upper_product(use[1], use[2]);
  if (macro == "byte_step") return division_step(use[1], "a", use[3], std::stoi(use[4]));
  if (macro == "word_step" || macro == "long_step")
    return division_step(use[1], "rest a", use[3], std::stoi(use[4]));
  return {};
}

}  // namespace

std::vector<std::string> routine_names() {
  std::vector<std::string> names;
  for (const auto& [function, labels] : labels_by_function()) {
    if (function.find('.') == std::string::npos) names.push_back(function);
  }
  return names;
}

verifier::RoutineHints hints_for(const mir::Program& program, SymbolId routine) {
  const mir::Function& fn = program.functions.at(routine);
  const std::string& name = program.symbols[routine].name;
  const auto in_view = [&](const auto& hint) {
    return [&program, &fn, hint](const verifier::Scene& scene) {
      return hint(View(scene, program, fn));
    };
  };
  verifier::RoutineHints hints;
  const auto all_labels = labels_by_function();
  for (const Loop& loop : loops()) {
    const auto owner = std::ranges::find(program.symbols, loop.function, &Symbol::name);
    hints.loops.push_back({SymbolId(owner - program.symbols.begin()),
                           id_of(all_labels.at(std::string(loop.function)), loop.label),
                           in_view(loop.invariant)});
  }
  const std::vector<Label>& labels = all_labels.at(name);
  for (const auto& [label, use] : labels) {
    if (use.empty()) continue;
    const mir::LabelId start = id_of(labels, label);
    if (const Invariant claim = claim_of(use))
      hints.stretches.push_back({{routine, start, in_view(claim)}, id_of(labels, label + "_end")});
    if (use[0] == "count_subtractions")
      hints.loops.push_back(
          {routine, mir::LabelId(start.index + 1), in_view(repeated_subtraction("a", "x"))});
  }
  if (const auto all = lemmas(); all.contains(name)) hints.lemmas = in_view(all.at(name));
  const bool is_shift =
      name.find("shl_") != std::string::npos || name.find("shr_") != std::string::npos;
  if (is_shift) hints.enumerated = fn.contract.inputs.back();
  return hints;
}

}  // namespace xcc
