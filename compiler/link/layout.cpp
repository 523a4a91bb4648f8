#include "compiler/link/layout.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/link/code/startup.h"
#include "compiler/link/errors.h"
#include "compiler/link/linker.h"
#include "compiler/link/names.h"
#include "compiler/link/placement/regions.h"
#include "compiler/link/storage/caching.h"
#include "semantics/image/formats.h"

namespace xcc::linker {
namespace {

using Start = Unit::Start;

// Makes one layout: the program's units, with the linker's own code and data for the target.
class Planner {
 public:
  Planner(const mir::Program& program, const Survey& survey, const Storage& storage,
          const Target& target, SymbolId scratch)
      : program_(program),
        survey_(survey),
        storage_(storage),
        target_(target),
        layout_{.symbols = program.symbols,
                .stack = measure_stack(program, survey, storage, target),
                .cached = storage.cached},
        needs_{.scratch = scratch, .stack_bytes = layout_.stack.bytes} {}

  Layout plan(bool is_tight) && {
    for (const Node& node : survey_.nodes) add_code(*node.fn);
    std::vector<Unit> units =
        gather_units(program_, survey_, storage_, layout_.code, target_, is_tight);
    for (const Unit& unit : units) prepare_start(unit);
    add_system();
    // What the file holds comes first, since a file in one piece also holds its gaps.
    units.insert(units.begin(), own_units_.rbegin(), own_units_.rend());
    std::ranges::stable_partition(units, [](const Unit& u) { return u.start == Start::loaded; });
    layout_.addresses.insert(storage_.zero_page.begin(), storage_.zero_page.end());
    for (const SymbolId id : program_.symbols.ids()) {
      if (program_.symbols[id].name == kExitVector) layout_.addresses[id] = target_.exit_vector;
    }
    place_units(units, program_, target_, is_tight, layout_);
    place_chr();
    return std::move(layout_);
  }

 private:
  const Code& add_code(const mir::Function& fn) {
    return layout_.code[fn.symbol] = expand(fn, program_, storage_, needs_.scratch);
  }

  SymbolId name_function(std::string name) {
    return layout_.symbols.add({.name = std::move(name), .kind = Symbol::Kind::function});
  }

  SymbolId add_function(const mir::Function& fn) {
    own_units_.emplace_back(Unit{&target_.region_of(Section::code)})
        .include(fn.symbol, piece_of(add_code(fn), 0), 0);
    return fn.symbol;
  }

  SymbolId add_object(Symbol object, Unit unit) {
    const Piece piece{.size = object.size, .is_indexed = true};
    const SymbolId id = layout_.symbols.add(std::move(object));
    own_units_.emplace_back(std::move(unit)).include(id, piece, 0);
    return id;
  }

  // Has the startup code fill a unit that the file does not load.
  void prepare_start(const Unit& unit) {
    if (unit.start != Start::copied && unit.start != Start::cleared) return;
    const auto [first, offset] = unit.members.front();
    Fill fill{.to = {.symbol = first, .offset = -static_cast<int32_t>(offset)},
              .size = static_cast<int32_t>(std::min(unit.piece.size, kAddressSpace))};
    if (unit.address) fill.to = {.offset = *unit.address};
    if (unit.start == Start::copied)
      fill.from = {add_object(first_contents(unit), {&target_.region_of(Section::code)})};
    needs_.fills.push_back(fill);
  }

  Symbol first_contents(const Unit& unit) const {
    Symbol whole{.name = fmt::format("__xcc_initial_{}", own_units_.size()),
                 .size = static_cast<uint32_t>(unit.piece.size),
                 .is_constant = true};
    for (const auto& [id, offset] : unit.members) {
      if (offset >= kAddressSpace) break;
      const Symbol& member = program_.symbols[id];
      whole.data.resize(offset);
      whole.data.insert(whole.data.end(), member.data.begin(), member.data.end());
      for (const Relocation& pointer : member.relocations)
        whole.relocations.emplace_back(pointer).offset += offset;
    }
    return whole;
  }

  // The startup code is added last, and so placed first.
  void add_system() {
    layout_.startup = name_function(std::string(kStartup));
    if (target_.format == Format::prg) {
      needs_.kept = add_object({.name = "__xcc_kept", .size = kept_bytes(needs_, target_)},
                               {&target_.region_of(Section::zeroed), Start::unset});
    }
    if (target_.format != Format::xex) {
      const SymbolId way_out =
          add_function(make_way_out(name_function("__xcc_leave"), needs_, target_));
      target_.format == Format::prg ? add_basic_line(way_out) : add_vectors(way_out);
    }
    add_function(
        make_startup(layout_.startup, program_.functions.at(program_.entry), needs_, target_));
  }

  // Adds an object at a fixed address, that ends with pointers to these functions.
  void add_pointers(Symbol object, uint16_t address, std::initializer_list<SymbolId> targets) {
    object.is_constant = true;
    object.size = object.data.size();
    for (const SymbolId target : targets) {
      object.relocations.push_back({object.size, target});
      object.size += 2;
    }
    add_object(std::move(object), {target_.region_at(address), Start::loaded, address});
  }

  void add_basic_line(SymbolId way_out) {
    Symbol line{.name = "__xcc_basic", .data = {kBasicLine.begin(), kBasicLine.end()}};
    line.data.push_back(*cpu::encode(mir::Op::jmp, mir::Mode::absolute));
    add_pointers(std::move(line), kBasicStart, {layout_.startup, way_out});
  }

  SymbolId handler_named(const std::string& name) const {
    for (const auto& entry : storage_.handlers) {
      if (program_.symbols[entry.first].name == name) return entry.first;
    }
    return {};
  }

  void add_vectors(SymbolId way_out) {
    SymbolId nmi = handler_named(target_.nmi_handler), irq = handler_named(target_.irq_handler);
    if (!nmi || !irq) {
      const SymbolId ignore =
          add_function({.symbol = name_function("__xcc_ignore"), .code = {{.op = mir::Op::rti}}});
      for (SymbolId* vector : {&nmi, &irq}) *vector = *vector ? *vector : ignore;
    }
    add_pointers({.name = "__xcc_vectors"}, kRomExitVector, {way_out, nmi, layout_.startup, irq});
  }

  // These addresses are the picture processor's.
  void place_chr() {
    layout_.chr = storage_.chr;
    sort_by_source(program_.symbols, layout_.chr);
    uint32_t end = 0;
    for (const SymbolId id : layout_.chr) {
      const Symbol& tiles = program_.symbols[id];
      const uint32_t first = tiles.fixed_address.value_or(end);
      if (survey_.usage[id].is_named)
        refuse_place(program_, id, "the program uses it, and only the picture processor can");
      if (first < end || tiles.size > kChrSize || first + tiles.size > kChrSize)
        refuse_place(program_, id, fmt::format("only ${:04X}-$1FFF of the CHR ROM is left", end));
      layout_.addresses[id] = first;
      end = first + tiles.size;
    }
  }

  const mir::Program& program_;
  const Survey& survey_;
  const Storage& storage_;
  const Target& target_;
  Layout layout_;
  StartupNeeds needs_;
  std::vector<Unit> own_units_;
};

}  // namespace

Layout lay_out(mir::Program program, const Target& target, const Options& options) {
  const SymbolId scratch = program.symbols.add(
      {.name = "__xcc_scratch", .kind = Symbol::Kind::local, .size = 2, .in_zero_page = true});
  const auto survey_of = [&](const mir::Program& whole) {
    Survey survey(whole, options.is_for_size());
    survey.usage[scratch].is_reached = true;
    return survey;
  };
  const Survey survey = survey_of(program);
  const auto plan_outlined = [&](const Storage& storage) {
    mir::Program shorter = program;
    CodeMoves moves =
        outline(shorter, survey, storage, measure_stack(program, survey, storage, target).bytes,
                target.stack_bytes);
    Layout layout = Planner(shorter, survey_of(shorter), storage, target, scratch).plan(true);
    layout.moves = std::move(moves);
    return layout;
  };
  const bool outlines = options.level >= kOutline.level && !options.is_local &&
                        !options.disabled_passes.contains(std::string(kOutline.name));
  const auto plan = [&](const Storage& storage) {
    if (outlines) return plan_outlined(storage);
    try {
      return Planner(program, survey, storage, target, scratch).plan(options.is_for_size());
    } catch (const DoesNotFit&) {
      return Planner(program, survey, storage, target, scratch).plan(true);
    }
  };
  const Storage storage = assign_storage(program, survey, target, options.level == Level::O0);
  return cache_constants(program, survey, storage, target, options, plan);
}

}  // namespace xcc::linker
