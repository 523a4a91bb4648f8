#include "fuzz/generators/generators.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/pipeline/order/catalogue.h"
#include "compiler/random/ir_program.h"
#include "compiler/random/machine_program.h"
#include "fuzz/csmith/csmith.h"
#include "fuzz/generators/grammar.h"
#include "fuzz/support/dice.h"
#include "semantics/ir/text.h"
#include "semantics/support/error.h"

namespace xcc::fuzz {
namespace {

constexpr const char* kC =
#include <c_grammar.inc>
    ;
constexpr const char* kXc =
#include <xc_grammar.inc>
    ;

using Text = std::optional<std::string>;

Text generate_machine_code(uint64_t seed) {
  Dice dice(seed);
  std::vector<uint16_t> choices(8 + dice.below(80));
  for (uint16_t& choice : choices) choice = dice.below(0x10000);
  return mir::random_program_text(choices);
}

// Those that can be left out, on machine code or on IR.
std::vector<std::string> optional_passes(std::optional<bool> is_for_machine = {}) {
  std::vector<std::string> names;
  for (const Pass& pass : all_passes()) {
    if (std::holds_alternative<LinkerPass>(pass.run)) continue;
    if (pass.level != Level::O0 && is_for_machine != !std::holds_alternative<MachinePass>(pass.run))
      names.emplace_back(pass.name);
  }
  return names;
}

// Every level, and in two cases of three, one of them with further flags.
std::vector<Flags> varied_levels(Dice& dice) {
  constexpr std::array kLeafCaps{"0", "5", "30", "400"}, kTripCaps{"0", "2", "8", "20"};
  constexpr std::array kCaching{"-fcacheconst=on", "-fcacheconst=off", "-fcacheconst=auto"};
  std::vector<Flags> builds = every_level();
  if (dice.one_in(3)) return builds;
  constexpr auto kLowest = static_cast<size_t>(Level::O2);
  Flags& flags = builds[kLowest + dice.below(builds.size() - kLowest)];
  if (dice.one_in(2)) flags.insert(flags.end(), {"-Fli", dice.pick(kLeafCaps)});
  if (dice.one_in(2)) flags.insert(flags.end(), {"-Flu", dice.pick(kTripCaps)});
  if (dice.one_in(4)) flags.emplace_back(dice.pick(kCaching));
  if (dice.one_in(6)) flags.emplace_back("-flocal");
  const std::vector<std::string> passes = optional_passes();
  while (dice.one_in(2)) flags.push_back("-fno-" + dice.pick(passes));
  return builds;
}

// A few passes in an order that no schedule has, and then some on their own.
template <bool kIsForMachine>
std::vector<Flags> single_passes(Dice& dice) {
  const std::vector<std::string> passes = optional_passes(kIsForMachine);
  std::vector<Flags> builds;
  for (const size_t count : {1, 1, 3, 8}) {
    Flags& flags = builds.emplace_back();
    while (flags.size() < count) flags.push_back("--pass=" + dice.pick(passes));
  }
  if (!kIsForMachine) builds.push_back(dice.pick(every_level()));
  return builds;
}

struct Generator {
  std::string_view name, extension;
  Text (*text)(uint64_t seed);
  std::vector<Flags> (*builds)(Dice&);
};

constexpr Generator kGenerators[] = {
    {"c", "c", [](uint64_t seed) -> Text { return expand_grammar(kC, "c_program", seed); },
     varied_levels},
    {"xc", "xc",
     [](uint64_t seed) -> Text { return expand_grammar(std::string(kC) + kXc, "program", seed); },
     varied_levels},
    {"csmith", "c", generate_with_csmith, varied_levels},
    {"ir", "ir", [](uint64_t seed) -> Text { return print(ir::random_program(seed)); },
     single_passes<false>},
    {"mir", "mir", generate_machine_code, single_passes<true>},
};

// The AVR has other instructions, and its floating point is not quite IEEE's.
bool suits_avr(const std::string& text) {
  return std::ranges::none_of(std::array{"__asm", "float", "double"}, [&](const char* word) {
    return text.find(word) != std::string::npos;
  });
}

}  // namespace

std::vector<std::string> generator_names() {
  std::vector<std::string> names;
  for (const Generator& generator : kGenerators) names.emplace_back(generator.name);
  return names;
}

std::optional<Case> generate_case(const std::string& generator, uint32_t seed) {
  const Generator* chosen = std::ranges::find(kGenerators, generator, &Generator::name);
  if (chosen == std::end(kGenerators))
    throw UsageError(fmt::format("there is no generator named '{}'", generator));
  const Text text = chosen->text(seed);
  if (!text) return std::nullopt;
  Dice dice(~uint64_t{seed});
  return Case{.name = fmt::format("seed-{}-{}.{}", seed, generator, chosen->extension),
              .text = *text,
              .builds = chosen->builds(dice),
              .is_compared_with_avr = chosen->extension == "c" && suits_avr(*text)};
}

}  // namespace xcc::fuzz
