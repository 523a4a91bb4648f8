// The steps that end in machine code or in the file.
#include <algorithm>

#include "compiler/link/linker.h"
#include "fuzz/mutation/changes.h"
#include "fuzz/mutation/steps.h"
#include "semantics/mir/text.h"
#include "sim/machine/xex.h"
#include "verifier/image/image_check.h"

namespace xcc::fuzz {
namespace {

using verifier::Verdict;
using verifier::Verifier;

struct Linked {
  Image witness;
  std::string file;
};

mir::Function& pick_compiled(mir::Program& program, Dice& dice) {
  return dice.pick(program.functions, [](const auto& any) { return !any.second.is_runtime; })
      .second;
}

// A step that ends in machine code. As in a validated build, the check of the file has the last
// word: selection leaves it, for one, to show that a stack floor is high enough.
class LinkedStep : public Step {
 public:
  LinkedStep(Origin origin, mir::Program right)
      : origin_(std::move(origin)), right_(std::move(right)) {}

  void restore() override {
    program_ = right_;
    linked_.reset();
  }

  bool is_proved(Verifier& /*verifier*/) override {
    return links() &&
           verifier::check_image(program_, linked_->file, linked_->witness, origin_.target)
                   .back()
                   .result.verdict == Verdict::proved;
  }

  std::optional<Behaviour::Comparison> run(Dice& dice) override {
    if (!links()) return std::nullopt;
    if (!behaviour_) behaviour_.emplace(origin_.words, load(*try_link(right_)), dice);
    try {
      return behaviour_->compare(load(*linked_));
    } catch (const InputError& error) {
      return Behaviour::Comparison{.difference = error.what()};
    }
  }

  std::string show() const override { return mir::print(program_); }

 protected:
  std::optional<Linked> try_link(const mir::Program& program) const {
    try {
      const Image image = link(program, origin_.target);
      return Linked{image, write_image(image)};
    } catch (const std::exception&) {
      return std::nullopt;
    }
  }

  // Takes the file that the linker makes of another program for the file of this one.
  void link_instead(const mir::Program& other) {
    linked_ = try_link(other);
    if (!linked_) throw NoChoice{};
  }

  const Origin origin_;
  const mir::Program right_;
  mir::Program program_;
  std::optional<Linked> linked_;

 private:
  bool links() {
    if (!linked_) linked_ = try_link(program_);
    return linked_.has_value();
  }

  Executable load(const Linked& linked) const {
    Executable loaded{sim::read_xex(linked.file, "the file"), right_.entry};
    loaded.image.placements = linked.witness.placements;
    loaded.image.volatile_instructions = linked.witness.volatile_instructions;
    return loaded;
  }

  std::optional<Behaviour> behaviour_;
};

class SelectionStep final : public LinkedStep {
 public:
  using Witnesses = std::map<SymbolId, witness::Witness>;

  SelectionStep(Origin origin, ir::Module bytes, mir::Program program, Witnesses witnesses)
      : LinkedStep(std::move(origin), std::move(program)),
        bytes_(std::move(bytes)),
        right_witnesses_(std::move(witnesses)) {}

  void restore() override {
    LinkedStep::restore();
    witnesses_ = right_witnesses_;
    only_changed_ = {};
  }

  std::string spoil(Dice& dice) override {
    if (dice.one_in(32)) return std::string(change_data(program_.symbols, dice));
    mir::Function& fn = pick_compiled(program_, dice);
    if (dice.one_in(6)) return std::string(change_interface(fn, program_.symbols, dice));
    only_changed_ = fn.symbol;
    return spoil_either(
        dice, [&] { return change_code(fn, program_.symbols, dice); },
        [&] { return change_witness(witnesses_.at(fn.symbol), program_.symbols, dice); });
  }

  bool is_proved(Verifier& verifier) override {
    if (Verifier::check_declarations(bytes_, program_).verdict != Verdict::proved) return false;
    verifier.study(bytes_);
    for (const auto& [symbol, witness] : witnesses_) {
      if (only_changed_ && symbol != only_changed_) continue;
      if (verifier.check_selection(bytes_, program_, symbol, witness).verdict != Verdict::proved)
        return false;
    }
    return LinkedStep::is_proved(verifier);
  }

 private:
  const ir::Module bytes_;
  const Witnesses right_witnesses_;
  Witnesses witnesses_;
  SymbolId only_changed_;  // if set, the other functions' proofs stand
};

mir::Program with(mir::Program program, const mir::Function& fn) {
  program.functions.at(fn.symbol) = fn;
  return program;
}

class MachineStep final : public LinkedStep {
 public:
  MachineStep(Origin origin, mir::Program before, Rewrite<mir::Function> rewrite)
      : LinkedStep(std::move(origin), with(before, rewrite.function)),
        before_(std::move(before)),
        symbol_(rewrite.function.symbol),
        right_witness_(std::move(rewrite.witness)) {}

  void restore() override {
    LinkedStep::restore();
    witness_ = right_witness_;
  }

  std::string spoil(Dice& dice) override {
    mir::Function& fn = program_.functions.at(symbol_);
    if (dice.one_in(32)) return std::string(change_interface(fn, program_.symbols, dice));
    return spoil_either(
        dice, [&] { return change_code(fn, program_.symbols, dice); },
        [&] { return change_witness(witness_, program_.symbols, dice); });
  }

  bool is_proved(Verifier& verifier) override {
    return verifier.check(before_, program_.functions.at(symbol_), witness_).verdict ==
               Verdict::proved &&
           LinkedStep::is_proved(verifier);
  }

 private:
  const mir::Program before_;
  const SymbolId symbol_;
  const witness::Witness right_witness_;
  witness::Witness witness_;
};

class EncodingStep final : public LinkedStep {
 public:
  using LinkedStep::LinkedStep;

  std::string spoil(Dice& dice) override {
    return spoil_either(
        dice, [&] { return change_file(dice); }, [&] { return move_instruction(dice); });
  }

 private:
  std::string_view change_file(Dice& dice) {
    if (dice.one_in(3)) {
      mir::Program other = right_;
      const std::string_view change =
          dice.one_in(4) ? change_data(other.symbols, dice)
                         : change_code(pick_compiled(other, dice), other.symbols, dice);
      link_instead(other);
      // The flag is no part of the file, and only tells the simulator what to record.
      if (change == "volatile flag") throw NoChoice{};
      return change;
    }
    link_instead(right_);
    char& byte = dice.pick(linked_->file);
    byte = static_cast<char>(dice.one_in(2) ? dice.nudge(byte, 8) : byte ^ (1 + dice.below(255)));
    return "byte of the file";
  }

  std::string_view move_instruction(Dice& dice) {
    if (!linked_) link_instead(right_);
    uint16_t& address = dice.pick(dice.pick(linked_->witness.code_addresses).second);
    address = dice.nudge(address, 4);
    return "address of an instruction";
  }
};

class PlacementStep final : public LinkedStep {
 public:
  using LinkedStep::LinkedStep;

  std::string spoil(Dice& dice) override {
    if (!dice.one_in(4)) return share_address(dice);
    link_instead(right_);
    uint16_t& address = dice.pick(linked_->witness.placements).address;
    address = dice.nudge(address, 16);
    return "address of a symbol";
  }

 private:
  // As a linker would whose overlay is wrong: the file and the witness agree.
  std::string share_address(Dice& dice) {
    link_instead(right_);
    const auto is_object = [&](const Placement& any) {
      return right_.symbols.contains(any.symbol) && any.kind != Symbol::Kind::function;
    };
    Placement guest = dice.pick(linked_->witness.placements, is_object);
    const SymbolId host = dice.pick(linked_->witness.placements,
                                    [&](const Placement& any) {
                                      return is_object(any) && any.kind == guest.kind &&
                                             any.size >= guest.size && any.address != guest.address;
                                    })
                              .symbol;
    link_instead(renamed(guest.symbol, host));
    auto& placements = linked_->witness.placements;
    guest.address =
        dice.pick(placements, [&](const Placement& any) { return any.symbol == host; }).address;
    std::erase_if(placements, [&](const Placement& any) { return any.symbol == guest.symbol; });
    placements.push_back(guest);
    return "@" + guest.name + " at the address of @" + right_.symbols[host].name;
  }

  mir::Program renamed(SymbolId from, SymbolId to) const {
    mir::Program program = right_;
    for (auto& [symbol, fn] : program.functions) {
      for (mir::Inst& inst : fn.code) {
        if (inst.operand.symbol == from) inst.operand.symbol = to;
      }
    }
    return program;
  }
};

}  // namespace

std::unique_ptr<Step> selection_step(Origin origin, ir::Module bytes, mir::Program program,
                                     std::map<SymbolId, witness::Witness> witnesses) {
  return std::make_unique<SelectionStep>(std::move(origin), std::move(bytes), std::move(program),
                                         std::move(witnesses));
}

std::unique_ptr<Step> machine_step(Origin origin, mir::Program program,
                                   Rewrite<mir::Function> rewrite) {
  return std::make_unique<MachineStep>(std::move(origin), std::move(program), std::move(rewrite));
}

std::unique_ptr<Step> encoding_step(Origin origin, mir::Program program) {
  return std::make_unique<EncodingStep>(std::move(origin), std::move(program));
}

std::unique_ptr<Step> placement_step(Origin origin, mir::Program program) {
  return std::make_unique<PlacementStep>(std::move(origin), std::move(program));
}

}  // namespace xcc::fuzz
