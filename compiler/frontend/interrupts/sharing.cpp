#include "compiler/frontend/interrupts/sharing.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace xcc::c {
namespace {

using namespace ir;

// Whether IRQs may be on after an assembly block, if it decides that.
std::optional<bool> leaves_irqs_on(const AsmBlock& block) {
  std::optional<bool> are_on;
  std::istringstream words(block.text);
  for (std::string word; words >> word;) {
    std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
    if (word == "sei" || word == "cli" || word == "plp") are_on = word != "sei";
  }
  return are_on;
}

// The instructions of the main program before which IRQs may be on. Only warnings rest on it.
class OpenPoints {
 public:
  OpenPoints(const Module& program, const Pointees& pointees, const Thread& main, bool starts_open)
      : program_(program), pointees_(pointees) {
    if (starts_open) open_blocks_.emplace(main.root, kEntry);
    for (size_t known = SIZE_MAX;
         std::exchange(known, open_blocks_.size()) != open_blocks_.size();) {
      for (const SymbolId id : main.functions) {
        const Function& fn = program.functions.at(id);
        for (const BlockId block : fn.blocks.ids()) follow(fn, block);
      }
    }
  }

  bool contains(const Inst& inst) const { return open_.contains(&inst); }

 private:
  // A call does what the callee's own last such block does.
  bool is_open_after(const Inst& inst, bool is_open) const {
    const auto apply = [&](const Inst& step) {
      if (step.op == Op::inline_asm)
        is_open = leaves_irqs_on(program_.asm_blocks[step.imm]).value_or(is_open);
    };
    apply(inst);
    if (inst.op == Op::call && program_.functions.contains(inst.symbol))
      std::ranges::for_each(program_.functions.at(inst.symbol).values, apply);
    return is_open;
  }

  void follow(const Function& fn, BlockId block) {
    bool is_open = open_blocks_.contains({fn.symbol, block});
    for (const ValueId id : fn[block].insts) {
      if (is_open) {
        open_.insert(&fn[id]);
        for (const SymbolId callee : pointees_.callees(fn, fn[id]))
          open_blocks_.emplace(callee, kEntry);
      }
      is_open = is_open_after(fn[id], is_open);
    }
    for (const Edge& edge : fn[block].terminator.edges) {
      if (is_open) open_blocks_.emplace(fn.symbol, edge.target);
    }
  }

  const Module& program_;
  const Pointees& pointees_;
  std::set<std::pair<SymbolId, BlockId>> open_blocks_;
  std::set<const Inst*> open_;
};

class Sharing {
 public:
  Sharing(Module& program, const MemoryMap& map, const std::vector<Thread>& threads,
          const Symbols& unmaskable)
      : program_(program),
        pointees_(program, map),
        open_(program, pointees_, threads[0], !is_rom(map.format)),
        unmaskable_(unmaskable) {
    for (const Thread& thread : threads) {
      for (const SymbolId id : thread.functions)
        note_accesses(thread.root, program.functions.at(id));
    }
  }

  std::vector<Hazard> protect() && {
    std::vector<Inst*> shared;
    Symbols contended;
    for (const auto& [object, accesses] : accesses_) {
      for (const Access& access : accesses) {
        const Symbols rivals = rivals_of(object, access);
        if (rivals.empty()) continue;
        if (object != pointees_.elsewhere()) contended.insert(object);
        if (!is_access(access.inst->op)) continue;
        shared.push_back(access.inst);
        if (access.is_plain) look_for_hazards(object, access, rivals);
      }
    }
    for (Inst* access : shared) access->is_volatile = true;
    for (const SymbolId object : contended) program_.symbols[object].is_contended = true;
    return std::move(hazards_);
  }

 private:
  struct Access {
    SymbolId thread;
    Inst* inst = nullptr;
    unsigned size = 0;
    bool is_plain = false;  // its pointer leads to nothing but objects of the program
  };

  void note_accesses(SymbolId thread, Function& fn) {
    for (Inst& inst : fn.values) {
      const bool is_own = is_access(inst.op);
      if (!is_own && !pointees_.leaves(fn, inst)) continue;
      const Symbols objects =
          is_own ? pointees_.of(fn, inst.pointer()) : pointees_.within_reach(fn, inst);
      const Access access{thread, &inst, is_own ? fn.access_type(inst).bytes() : 0,
                          is_own && !objects.contains(pointees_.elsewhere())};
      for (const SymbolId object : objects) {
        if (object != pointees_.elsewhere() && program_.symbols[object].is_constant) continue;
        accesses_[object].push_back(access);
        users_[object].insert(thread);
        if (inst.op != Op::load) writers_[object].insert(thread);
      }
    }
  }

  // The other threads whose accesses to the object could tell when this one happens.
  Symbols rivals_of(SymbolId object, const Access& access) {
    Symbols rivals = (access.inst->op == Op::load ? writers_ : users_)[object];
    rivals.erase(access.thread);
    return rivals;
  }

  void look_for_hazards(SymbolId object, const Access& access, const Symbols& rivals) {
    if (!access.inst->is_volatile) {
      warn(Warning::shared_not_volatile, object, access, *rivals.begin(),
           "but is not volatile here; xcc treats it as if it were");
    }
    const auto interrupter = std::ranges::find_if(rivals, [&](SymbolId rival) {
      return unmaskable_.contains(rival) ||
             (rival != program_.entry && open_.contains(*access.inst));
    });
    if (access.size > 1 && interrupter != rivals.end()) {
      warn(Warning::shared_tearing, object, access, *interrupter,
           fmt::format("and the interrupt can come between the {} bytes of this access",
                       access.size));
    }
  }

  std::string name_of(SymbolId id) const {
    const std::string& name = program_.symbols[id].name;
    const size_t end = name.find_last_not_of("0123456789");
    return fmt::format("'{}'", name[end] == '.' ? name.substr(0, end) : name);
  }

  void warn(Warning kind, SymbolId object, const Access& access, SymbolId rival,
            std::string_view problem) {
    if (!warned_.emplace(kind, object).second) return;
    const auto thread_name = [&](SymbolId root) {
      return root == program_.entry ? "the main program" : "the handler " + name_of(root);
    };
    hazards_.push_back({kind, access.inst->line,
                        fmt::format("{} is shared by {} and {}, {}", name_of(object),
                                    thread_name(access.thread), thread_name(rival), problem)});
  }

  Module& program_;
  const Pointees pointees_;
  const OpenPoints open_;
  const Symbols& unmaskable_;
  std::map<SymbolId, std::vector<Access>> accesses_;
  std::map<SymbolId, Symbols> users_, writers_;
  std::set<std::pair<Warning, SymbolId>> warned_;
  std::vector<Hazard> hazards_;
};

}  // namespace

std::vector<Hazard> protect_shared(Module& program, const MemoryMap& map,
                                   const std::vector<Thread>& threads, const Symbols& unmaskable) {
  return Sharing(program, map, threads, unmaskable).protect();
}

}  // namespace xcc::c
