// The passes keep only the line of each instruction. The function that inlined code came from is
// found again from that line, in the module as the front end made it.
#include "compiler/link/output/debug_info.h"

#include <algorithm>
#include <sstream>

#include "compiler/link/names.h"
#include "compiler/support/embedded.h"
#include "semantics/support/text.h"

namespace xcc {
namespace {

using debug::kNone;
using Storage = debug::Variable::Storage;

void for_each_line(const ir::Function& fn, const std::function<void(SourceLine)>& visit) {
  for (const ir::Block& block : fn.blocks) {
    for (const ir::ValueId id : block.insts) visit(fn[id].line);
    visit(block.terminator.line);
  }
}

debug::Piece piece_of(const Symbol& symbol, uint16_t address) {
  debug::Piece piece{address};
  std::istringstream steps(symbol.description);
  std::string word;
  for (std::getline(steps, word); steps >> word;) {
    debug::Split split;
    if (word == "split" && steps >> split.start >> split.size >> split.stride &&
        split.stride != 0) {
      piece.splits.push_back(split);
    } else {
      piece.is_encoded = true;
    }
  }
  return piece;
}

// What the pieces of a variable have in common with it.
auto identity_of(const Symbol& symbol) {
  return std::tuple(symbol.description.substr(0, symbol.description.find('\n')), symbol.line.file,
                    symbol.line.line, symbol.unit);
}

class Collector {
 public:
  Collector(const ir::Module& source, const mir::Program& program, const Image& image,
            bool is_optimised, const SourceReader& read_source)
      : source_(source),
        program_(program),
        image_(image),
        read_source_(read_source),
        info_{.is_optimised = is_optimised} {}

  debug::Info run() && {
    for (const Placement& placed : image_.placements) addresses_[placed.symbol] = placed.address;
    for (const auto& entry : source_.functions) add_function(entry.second);
    for (const auto& entry : source_.functions) add_callees(entry.second);
    for (const auto& entry : source_.functions) add_locals(entry.second);
    add_globals();
    share_members();
    for (const Placement& placed : image_.placements) add_object(placed);
    return std::move(info_);
  }

 private:
  using Place = std::pair<uint32_t, uint32_t>;  // a file of the information, and a line

  bool is_known(SourceLine line) const {
    return line.line != 0 && line.file < source_.files.size();
  }

  Place place_of(SourceLine line) {
    if (!is_known(line)) return {kNone, 0};
    const std::string& path = source_.files[line.file];
    const auto [entry, is_new] = files_.emplace(path, info_.files.size());
    if (is_new)
      info_.files.push_back({path, split_lines(read_source_(path)), path.starts_with(kOwnFolder)});
    return {entry->second, line.line};
  }

  uint32_t add_types(std::vector<debug::Type> types, uint32_t unit) {
    const auto [entry, is_new] = types_.emplace(std::pair(unit, types), info_.types.size());
    if (!is_new) return entry->second;
    for (debug::Type& type : types) {
      if (type.target != kNone) type.target += entry->second;
      for (debug::Member& member : type.members) member.type += entry->second;
      if (type.tag != kNone) records_[{unit, type.tag}].push_back(info_.types.size());
      info_.types.push_back(std::move(type));
    }
    return entry->second;
  }

  void share_members() {
    for (const auto& [record, positions] : records_) {
      const auto count = [&](uint32_t position) {
        return info_.types[position].members.size() + info_.types[position].enumerators.size();
      };
      const uint32_t fullest = std::ranges::max(positions, {}, count);
      for (const uint32_t position : positions) {
        info_.types[position].members = info_.types[fullest].members;
        info_.types[position].enumerators = info_.types[fullest].enumerators;
      }
    }
  }

  // The copies that several units make of a header's function count as one.
  void add_function(const ir::Function& fn) {
    const Symbol& symbol = source_.symbols[fn.symbol];
    const Place start = place_of(symbol.line);
    debug::Function function{symbol.name, start.first, start.second, start.second};
    if (!symbol.description.empty()) {
      debug::Description description = debug::read_description(symbol.description);
      function.name = description.name;
      function.result = add_types(std::move(description.types), symbol.unit);
    }
    const auto [entry, is_new] =
        starts_.emplace(std::pair(start, function.name), info_.functions.size());
    const uint32_t index = functions_[symbol.name] = entry->second;
    if (!is_new) return;
    const auto claim = [&](SourceLine line) {
      const Place place = place_of(line);
      std::vector<uint32_t>& owners = owners_[place];
      if (owners.empty() || owners.back() != index) owners.push_back(index);
      if (place.first == function.file)
        function.last_line = std::max(function.last_line, place.second);
    };
    claim(symbol.line);
    for_each_line(fn, claim);
    info_.functions.push_back(std::move(function));
  }

  uint32_t function_of(SymbolId id) const { return functions_.at(source_.symbols[id].name); }

  // A call through a pointer can become direct, so a function whose address is taken counts too.
  void add_callees(const ir::Function& fn) {
    std::vector<uint32_t>& callees = info_.functions[function_of(fn.symbol)].callees;
    for (const ir::Inst& inst : fn.values) {
      if (source_.functions.contains(inst.symbol)) callees.push_back(function_of(inst.symbol));
    }
    std::ranges::sort(callees);
    callees.erase(std::unique(callees.begin(), callees.end()), callees.end());
  }

  debug::Variable& add_variable(const Symbol& symbol) {
    debug::Description description = debug::read_description(symbol.description);
    const auto [file, line] = place_of(symbol.line);
    return info_.variables.emplace_back(
        debug::Variable{.name = description.name,
                        .type = add_types(std::move(description.types), symbol.unit),
                        .file = file,
                        .line = line,
                        .is_parameter = description.is_parameter});
  }

  void add_locals(const ir::Function& fn) {
    std::map<SymbolId, uint32_t> last_uses, stacked;
    for (const ir::Inst& inst : fn.values) {
      for (const ir::ValueId operand : inst.operands) {
        uint32_t& last = last_uses[fn[operand].symbol];
        last = std::max(last, inst.line.line);
      }
    }
    if (const auto code = program_.functions.find(fn.symbol); code != program_.functions.end()) {
      for (const mir::Stacked& local : code->second.stacked) stacked[local.symbol] = local.offset;
    }
    for (const SymbolId id : fn.locals) {
      if (source_.symbols[id].description.empty()) continue;
      debug::Variable& variable = add_variable(source_.symbols[id]);
      variable.function = function_of(fn.symbol);
      variable.last_use = last_uses[id];
      variable.storage = stacked.contains(id) ? Storage::stacked : Storage::local;
      if (info_.is_optimised || !(stacked.contains(id) || addresses_.contains(id))) continue;
      variable.pieces = {
          {static_cast<uint16_t>(stacked.contains(id) ? stacked[id] : addresses_[id])}};
    }
  }

  uint32_t function_around(Place place) const {
    auto after = starts_.lower_bound({{place.first, place.second + 1}, ""});
    if (after == starts_.begin()) return kNone;
    const uint32_t index = (--after)->second;
    const debug::Function& function = info_.functions[index];
    return function.file == place.first && place.second <= function.last_line ? index : kNone;
  }

  bool is_in_memory(const Placement& placed) const {
    return image_.format != Format::nes || placed.section != kChrSection;
  }

  void add_globals() {
    std::map<decltype(identity_of({})), std::vector<debug::Piece>> pieces;
    for (const Placement& placed : image_.placements) {
      if (!program_.symbols.contains(placed.symbol) || !is_in_memory(placed)) continue;
      const Symbol& symbol = program_.symbols[placed.symbol];
      if (symbol.kind == Symbol::Kind::global && !symbol.description.empty())
        pieces[identity_of(symbol)].push_back(piece_of(symbol, placed.address));
    }
    for (const Symbol& symbol : source_.symbols) {
      if (symbol.kind != Symbol::Kind::global || symbol.description.empty()) continue;
      debug::Variable& variable = add_variable(symbol);
      variable.pieces = pieces[identity_of(symbol)];
      if (symbol.fixed_address && symbol.section != kChrSection)
        variable.pieces = {{*symbol.fixed_address}};
      if (symbol.name.starts_with("static."))
        variable.function = function_around({variable.file, variable.line});
    }
  }

  // Locals share their addresses, so they are not listed as objects.
  void add_object(const Placement& placed) {
    if (placed.kind == Symbol::Kind::local || !is_in_memory(placed)) return;
    debug::Object object{placed.name, placed.address, placed.size, kNone, placed.address};
    if (placed.name == linker::kFramePointer) info_.frame_pointer = placed.address;
    const Symbol* symbol =
        program_.symbols.contains(placed.symbol) ? &program_.symbols[placed.symbol] : nullptr;
    const bool is_assembly = symbol != nullptr && symbol->assembled.role == Assembled::Role::code;
    if (placed.kind == Symbol::Kind::function || is_assembly) {
      const std::string original = placed.name.substr(0, placed.name.find(".copy"));
      const auto named = functions_.contains(placed.name) ? placed.name : original;
      const auto [entry, is_new] = functions_.emplace(named, info_.functions.size());
      if (is_new)
        info_.functions.push_back({placed.name, is_assembly ? place_of(placed.line).first : kNone});
      object.function = entry->second;
      object.is_outlined = placed.name.starts_with(linker::kOutlinedPrefix);
      if (!object.is_outlined)
        add_lines(object,
                  is_assembly ? lines_of_assembly(*symbol, placed.address) : lines_of(object));
      if (!info_.is_optimised && source_.functions.contains(placed.symbol))
        note_convention(program_.functions.at(placed.symbol), object);
    }
    info_.objects.push_back(std::move(object));
  }

  std::vector<LineEntry> lines_of(const debug::Object& code) const {
    const auto from = [&](uint32_t address) {
      return std::ranges::lower_bound(image_.lines, address, {},
                                      [](const LineEntry& line) { return uint32_t{line.address}; });
    };
    return {from(code.address), from(code.address + code.size)};
  }

  static std::vector<LineEntry> lines_of_assembly(const Symbol& segment, uint16_t address) {
    std::vector<LineEntry> lines;
    lines.reserve(segment.assembled.marks.size());
    for (const Assembled::Mark& mark : segment.assembled.marks)
      lines.push_back(
          {static_cast<uint16_t>(address + mark.offset), 0, {segment.line.file, mark.line}});
    return lines;
  }

  // An instruction with no line of its own goes with the one before it.
  void add_lines(const debug::Object& code, const std::vector<LineEntry>& entries) {
    const size_t first = info_.lines.size();
    for (const LineEntry& entry : entries) {
      if (!is_known(entry.line)) continue;
      const Place place = place_of(entry.line);
      const bool is_first = info_.lines.size() == first;
      if (!is_first && Place(info_.lines.back().file, info_.lines.back().line) == place) continue;
      const std::vector<uint32_t>& owners = owners_[place];
      const bool is_own = owners.empty() || std::ranges::binary_search(owners, code.function);
      const uint16_t address = is_first ? code.address : entry.address;
      if (!is_first) info_.lines.back().size = address - info_.lines.back().address;
      info_.lines.push_back({address, code.address + code.size - address, place.first, place.second,
                             is_own ? code.function : owners.front()});
    }
  }

  // Without optimisation, a function first stores its parameters, on the line of its name.
  void note_convention(const mir::Function& fn, debug::Object& object) {
    const Symbol& symbol = source_.symbols[fn.symbol];
    if (symbol.description.empty() || !image_.code_addresses.contains(fn.symbol)) return;
    const auto is_own_line = [&](const mir::Inst& inst) {
      return inst.kind == mir::Inst::Kind::label || !is_known(inst.line) ||
             inst.line == symbol.line;
    };
    size_t body = std::ranges::find_if_not(fn.code, is_own_line) - fn.code.begin();
    if (body == fn.code.size()) body = after_parameters(fn);
    if (body < fn.code.size()) object.body = image_.code_addresses.at(fn.symbol)[body];
    for (const mir::Location& byte : fn.contract.outputs) {
      if (byte.symbol && !addresses_.contains(byte.symbol)) return object.result.clear();
      object.result.push_back(byte.symbol ? addresses_[byte.symbol] + byte.offset
                                          : debug::Object::kInA - static_cast<int>(byte.reg));
    }
  }

  size_t after_parameters(const mir::Function& fn) const {
    std::map<SymbolId, uint32_t> unstored;
    for (const SymbolId local : source_.functions.at(fn.symbol).locals) {
      const Symbol& symbol = source_.symbols[local];
      if (!symbol.description.empty() && debug::read_description(symbol.description).is_parameter)
        unstored[local] = symbol.size;
    }
    size_t after = 0;
    for (size_t position = 0; position < fn.code.size(); ++position) {
      const mir::Inst& inst = fn.code[position];
      const auto found = unstored.find(inst.object ? inst.object : inst.operand.symbol);
      if (found == unstored.end() || cpu::kind_of(inst.op, inst.mode) != cpu::Kind::write) continue;
      if (--found->second == 0) unstored.erase(found);
      after = position + 1;
    }
    return after;
  }

  const ir::Module& source_;
  const mir::Program& program_;
  const Image& image_;
  const SourceReader& read_source_;
  debug::Info info_;
  std::map<SymbolId, uint16_t> addresses_;
  std::map<std::string, uint32_t> files_, functions_;  // by path, and by the symbol's name
  std::map<std::pair<Place, std::string>, uint32_t> starts_;
  std::map<Place, std::vector<uint32_t>> owners_;  // the functions that have code on each line
  std::map<std::pair<uint32_t, std::vector<debug::Type>>, uint32_t> types_;  // with their unit
  std::map<std::pair<uint32_t, uint32_t>, std::vector<uint32_t>> records_;   // by unit and tag
};

}  // namespace

debug::Info debug_info_of(const ir::Module& source, const mir::Program& program, const Image& image,
                          bool is_optimised, const SourceReader& read_source) {
  return Collector(source, program, image, is_optimised, read_source).run();
}

}  // namespace xcc
