#include "sim/debug/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "semantics/support/text.h"
#include "sim/debug/words.h"

namespace xcc::sim {
namespace {

using debug::kNone;

constexpr size_t kTableRows = 10;

// Where a cost is shown.
struct Position {
  std::string function, home;  // and the file that defines it
  uint32_t file = kNone, line = 0;
  auto operator<=>(const Position&) const = default;
};

struct CallCost {
  uint64_t count = 0, cycles = 0;
};

class Counter {
 public:
  Counter(Computer& computer, const SourceMap& map)
      : follower_(computer, map), map_(map), start_(follower_.pc()) {}

  void run() {
    const Machine& machine = follower_.computer().machine();
    const auto count_call = [&](const Call& call) {
      CallCost& cost = calls_[call.site << 16U | call.entry];
      ++cost.count;
      cost.cycles += machine.cycles - call.started;
    };
    follower_.on_return = count_call;
    for (size_t address = 0; address < cycles_.size(); ++address)
      follower_.computer().observe(address, kObserved);
    while (!follower_.computer().outcome()) {
      if (!follower_.hurry(cycles_.data())) step();
    }
    std::ranges::for_each(follower_.calls(), count_call);
    follower_.on_return = nullptr;
  }

  std::map<Position, uint64_t> own_costs() const {
    std::map<Position, uint64_t> costs;
    for (size_t address = 0; address < cycles_.size(); ++address) {
      if (cycles_[address] != 0) costs[position_of(address)] += cycles_[address];
    }
    return costs;
  }

  std::map<std::pair<Position, Position>, CallCost> call_costs() const {
    std::map<std::pair<Position, Position>, CallCost> costs;
    for (const auto& [ends, cost] : calls_) {
      const uint16_t site = ends >> 16, entry = ends;
      if (is_outlined(entry)) continue;
      CallCost& total = costs[{position_of(site), entry_of(entry)}];
      total.count += cost.count;
      total.cycles += cost.cycles;
    }
    return costs;
  }

 private:
  // An instruction gets a step the first time, to see whose it is, and outlined code every time.
  void step() {
    Computer& computer = follower_.computer();
    const uint64_t before = computer.machine().cycles;
    const bool enters_handler = computer.machine().cpu.interrupt_due;
    const uint16_t pc = follower_.pc(), address = payer();
    follower_.step();
    cycles_[enters_handler ? payer() : address] += computer.machine().cycles - before;
    if (cycles_[pc] != 0 && !is_outlined(pc)) computer.observe(pc, kObserved, false);
  }

  bool is_outlined(uint16_t address) const {
    const debug::Object* code = map_.code_at(address);
    return code != nullptr && code->is_outlined;
  }

  // Code that was outlined to save room counts to the line that uses it.
  uint16_t payer() {
    uint16_t address = follower_.pc();
    const std::vector<Call>& calls = follower_.calls();
    for (size_t depth = calls.size(); depth > 0 && is_outlined(address);)
      address = calls[--depth].site;
    if (cycles_[address] == 0) entries_[address] = calls.empty() ? start_ : calls.back().entry;
    return address;
  }

  Position position_in(uint32_t index) const {
    const debug::Function& function = map_.info().functions[index];
    const std::string home = function.file == kNone ? "???" : map_.info().files[function.file].path;
    return {function.name, home, function.file, function.line};
  }

  static Position unknown(uint16_t entry) { return {fmt::format("${:04X}", entry), "???"}; }

  // A function can begin with code that was inlined into it.
  Position entry_of(uint16_t address) const {
    const debug::Object* code = map_.code_at(address);
    return code != nullptr ? position_in(code->function) : unknown(address);
  }

  Position position_of(uint16_t address) const {
    if (map_.function_at(address) == kNone)
      return unknown(map_.code_at(entries_[address]) != nullptr ? address : entries_[address]);
    Position position = position_in(map_.function_at(address));
    if (const debug::Line* line = map_.line_at(address))
      std::tie(position.file, position.line) = std::pair(line->file, line->line);
    return position;
  }

  Follower follower_;
  const SourceMap& map_;
  uint16_t start_;
  std::vector<uint64_t> cycles_ = std::vector<uint64_t>(kMemorySize);
  // By address, the entry of the first call to get there.
  std::vector<uint16_t> entries_ = std::vector<uint16_t>(kMemorySize);
  std::unordered_map<uint32_t, CallCost> calls_;  // by site and entry; they are only summed
};

std::string on_one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text;
}

class CallgrindWriter {
 public:
  explicit CallgrindWriter(const SourceMap& map) : map_(map) {}

  void add_cost(const Position& position, uint64_t cycles) {
    move_to(position);
    text += fmt::format("{} {}\n", position.line, cycles);
  }

  void add_call(const Position& site, const Position& entry, CallCost cost) {
    move_to(site);
    text += fmt::format("cfi={}\ncfn={}\ncalls={} {}\n{} {}\n", numbered(files_, entry.home),
                        numbered(functions_, entry.function), cost.count, entry.line, site.line,
                        cost.cycles);
  }

  std::string text;

 private:
  using Numbers = std::map<std::string, size_t>;

  // The format's short form, which also lets a name begin with a bracket.
  static std::string numbered(Numbers& numbers, const std::string& name) {
    const auto [entry, is_new] = numbers.emplace(name, numbers.size() + 1);
    return fmt::format("({}){}", entry->second, is_new ? " " + on_one_line(name) : "");
  }

  void move_to(const Position& position) {
    if (std::tie(position.function, position.home, position.file) ==
        std::tie(present_.function, present_.home, present_.file))
      return;
    present_ = position;
    text += fmt::format("\nfl={}\nfn={}\n", numbered(files_, position.home),
                        numbered(functions_, position.function));
    if (position.file == kNone) return;
    if (const std::string& path = map_.info().files[position.file].path; path != position.home)
      text += fmt::format("fi={}\n", numbered(files_, path));
  }

  const SourceMap& map_;
  Numbers files_, functions_;
  Position present_;
};

std::string ranking(std::string_view heading, const std::map<std::string, uint64_t>& costs,
                    uint64_t total) {
  if (costs.empty()) return "";
  std::vector<std::pair<std::string, uint64_t>> rows(costs.begin(), costs.end());
  std::ranges::stable_sort(rows, std::greater{}, &std::pair<std::string, uint64_t>::second);
  rows.resize(std::min(rows.size(), kTableRows));
  std::string text = fmt::format("{:>12} {:>6}  {}\n", "cycles", "share", heading);
  for (const auto& [name, cycles] : rows) {
    const double percent = 100.0 * static_cast<double>(cycles) / static_cast<double>(total);
    text += fmt::format("{:>12} {:>5.1f}%  {}\n", cycles, percent, name);
  }
  return text;
}

std::string table_of(const std::map<Position, uint64_t>& costs, const SourceMap& map,
                     uint64_t total) {
  constexpr size_t kLongestText = 56;
  std::map<std::string, uint64_t> functions, lines;
  for (const auto& [position, cycles] : costs) {
    if (position.file == kNone) {
      functions[position.function] += cycles;
      continue;
    }
    functions[fmt::format("{} ({})", position.function, position.home)] += cycles;
    const Text text = trimmed(map.text_of(position.file, position.line));
    const std::string place = map.place_of({.file = position.file, .line = position.line});
    lines[fmt::format("{}  {:.{}}", place, text, kLongestText)] += cycles;
  }
  return ranking("function", functions, total) + ranking("line", lines, total);
}

}  // namespace

Profile run_profiled(Computer& computer, const SourceMap& map, const std::string& command) {
  Counter counter(computer, map);
  counter.run();
  const uint64_t total = computer.machine().cycles;
  const std::map<Position, uint64_t> costs = counter.own_costs();
  CallgrindWriter writer(map);
  writer.text = fmt::format(
      "# callgrind format\nversion: 1\ncreator: xcc-sim-6502\ncmd: {}\npositions: line\n"
      "events: Cycles\nsummary: {}\n",
      on_one_line(command), total);
  for (const auto& [position, cycles] : costs) writer.add_cost(position, cycles);
  for (const auto& [ends, cost] : counter.call_costs())
    writer.add_call(ends.first, ends.second, cost);
  return {*computer.outcome(), std::move(writer.text), table_of(costs, map, total)};
}

}  // namespace xcc::sim
