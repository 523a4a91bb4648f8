// Runs assembly on the simulator, beside the runtime library of the cc65 that is installed.
#pragma once

#include <map>
#include <random>
#include <ranges>

#include "compiler/peep/cc65/profile.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"
#include "semantics/support/workspace.h"
#include "sim/machine/machine.h"

namespace xcc::peep {

inline std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words;
  for (const auto word : std::views::split(text, ' ')) words.emplace_back(word.begin(), word.end());
  return words;
}

struct Library {
  static constexpr uint16_t kStart = 0x200, kEnd = 0x2000;

  Library() = default;
  explicit Library(std::vector<std::string> names) {
    for (const Area& area : kAreas) names.emplace_back(area.name);
    std::string table =
        ".autoimport on\n.importzp sp, regbank, sreg, regsave, ptr1, ptr2, ptr3, tmp1, tmp2, "
        "tmp3\n";
    for (const std::string& name : names) table += ".word " + name + "\n";
    const Workspace folder;
    write_file(folder.path_of("table.s"), table);
    for (const auto* command :
         {"ca65 table.s", "ld65 -t none -S 512 -o table.bin table.o none.lib"}) {
      if (const auto result = folder.run(words_in(command)); !result.succeeded)
        throw InputError(result.output);
    }
    bytes = read_file(folder.path_of("table.bin"));
    for (size_t k = 0; k < names.size(); ++k)
      address[names[k]] = (bytes[2 * k] & 0xFF) | (bytes[2 * k + 1] & 0xFF) << 8;
  }

  std::string bytes;
  std::map<std::string, uint16_t> address;
};

// One machine, which is put back after each run.
class Bench {
 public:
  static constexpr uint16_t kCode = 0x1800, kDevices = 0xD000, kReturn = 0xFFF0;
  using Registers = cpu::Registers<cpu::Native>;

  struct Run {
    Registers registers;
    std::map<uint16_t, uint8_t> written;  // but for the free part of the stack
    std::vector<std::tuple<uint16_t, uint8_t, bool>> device_cycles;
    uint64_t cycles = 0;
    bool has_returned = false;
    bool strays = false;  // a pointer has led to page zero, the stack or the code
  };

  explicit Bench(Library with = {}) : library(std::move(with)) {
    for (uint8_t& byte : machine_.memory) byte = any_byte();
    std::ranges::copy(library.bytes, machine_.memory.begin() + Library::kStart);
  }

  // Half of them are at an edge. In some runs most are zero, so that long numbers are too.
  uint8_t any_byte() {
    constexpr uint8_t kEdges[] = {0, 1, 2, 0x7F, 0x80, 0xFE, 0xFF};
    if (favours_zero_ && random() % 4 != 0) return 0;
    return random() % 2 == 0 ? random() : kEdges[random() % std::size(kEdges)];
  }

  Registers scramble() {
    favours_zero_ = random() % 3 == 0;
    for (size_t address = 0; address < 0x100; ++address) machine_.memory[address] = any_byte();
    if (library.address.contains("sp")) (*this)[library.address["sp"] + 1] = 0x40 + random() % 0x40;
    const auto bit = [&] { return random() % 2 == 0; };
    return {.a = any_byte(),
            .x = any_byte(),
            .y = any_byte(),
            .s = 0xFD,
            .c = bit(),
            .z = bit(),
            .v = bit(),
            .n = bit()};
  }

  uint8_t& operator[](size_t address) { return machine_.memory[address]; }

  // Throws InputError.
  std::vector<uint8_t> assemble(const std::string& text) const {
    const ir::Module unit = ca65::assemble({"routine.s", text});
    const Symbol& code = unit.symbols.front();
    std::vector<uint8_t> bytes = code.data;
    bytes.resize(code.size);
    for (const Relocation& relocation : code.relocations) {
      const Symbol& target = unit.symbols[relocation.target];
      const auto import = library.address.find(target.name.substr(target.name.find(':') + 1));
      if (&target != &code && import == library.address.end())
        throw InputError(target.name + " is not defined");
      relocation.apply(&target == &code ? kCode : import->second, bytes);
    }
    return bytes;
  }

  Run run(const std::vector<uint8_t>& code, const Registers& registers) {
    std::ranges::copy(code, machine_.memory.begin() + kCode);
    return run(kCode, registers);
  }

  Run run(uint16_t start, const Registers& registers) {
    constexpr uint64_t kMostCycles = 100'000;
    std::vector<uint8_t>& memory = machine_.memory;
    memory[0x1FE] = (kReturn - 1) & 0xFF;
    memory[0x1FF] = kReturn >> 8;
    machine_.cpu = {registers, start};
    machine_.cycles = 0;
    Run result;
    std::map<uint16_t, uint8_t> old;
    Bus bus{memory, result, old};
    cpu::Processor processor(machine_.cpu, bus);
    while (machine_.cpu.pc != kReturn && result.cycles < kMostCycles) {
      const bool uses_pointer = mir::uses_pointer(cpu::opcodes()[memory[machine_.cpu.pc]].mode);
      processor.step();
      result.strays |= uses_pointer && bus.last < Library::kEnd;
    }
    result.registers = machine_.cpu.registers;
    result.has_returned = machine_.cpu.pc == kReturn;
    for (const auto& [address, byte] : old) {
      const bool is_data = address < 0x100 || address >= Library::kEnd;
      if (is_data && memory[address] != byte) result.written[address] = memory[address];
      memory[address] = byte;
    }
    return result;
  }

  Library library;
  std::mt19937 random{6502};

 private:
  // A device gives another byte each time, and sees dummy cycles.
  struct Bus {
    uint8_t read_opcode(uint16_t address) { return read(address); }
    uint8_t read(uint16_t address) {
      return cycle(address,
                   is_device(address) ? 85 * run.device_cycles.size() + address : memory[address],
                   false);
    }
    void write(uint16_t address, uint8_t value) {
      old.try_emplace(address, memory[address]);
      memory[address] = cycle(address, value, true);
    }
    void dummy_read(uint16_t address) { read(address); }
    void dummy_write(uint16_t address, uint8_t value) { write(address, value); }
    static bool decide(bool bit) { return bit; }
    static bool wants_interrupt(bool /*is_masked*/) { return false; }
    static bool take_nmi() { return false; }

    static bool is_device(uint16_t address) { return address >> 8 == kDevices >> 8; }
    uint8_t cycle(uint16_t address, uint8_t value, bool is_write) {
      ++run.cycles;
      last = address;
      if (is_device(address)) run.device_cycles.emplace_back(address, value, is_write);
      return value;
    }

    std::vector<uint8_t>& memory;
    Run& run;
    std::map<uint16_t, uint8_t>& old;
    uint16_t last = 0;
  };

  sim::Machine machine_;
  bool favours_zero_ = false;
};

// A register, a flag or a temporary, before or after a run.
inline uint8_t value_of(const mir::Location& place, Bench& bench, const Bench::Run& run) {
  const Bench::Registers& r = run.registers;
  if (!place.symbol)
    return std::array<uint8_t, 7>{
        r.a, r.x, r.y, r.c, r.z, r.n, r.v}[static_cast<size_t>(place.reg)];
  const uint16_t address =
      bench.library.address.at(std::string(kAreas[place.symbol.index].name)) + place.offset;
  return run.written.contains(address) ? run.written.at(address) : bench[address];
}

inline void change(const mir::Location& place, Bench& bench, Bench::Registers& r) {
  const auto index = static_cast<size_t>(place.reg);
  if (place.symbol) {
    bench[bench.library.address.at(std::string(kAreas[place.symbol.index].name)) + place.offset] =
        bench.any_byte();
  } else if (index < 3) {
    *std::array{&r.a, &r.x, &r.y}[index] = bench.any_byte();
  } else {
    *std::array{&r.c, &r.z, &r.n, &r.v}[index - 3] = bench.random() % 2 == 0;
  }
}

// What a run has written outside the temporaries.
inline std::map<uint16_t, uint8_t> lasting_writes(const Bench& bench, Bench::Run run) {
  for (const Area& area : kAreas) {
    for (uint32_t byte = 0; area.is_temporary && byte < area.size; ++byte)
      run.written.erase(bench.library.address.at(std::string(area.name)) + byte);
  }
  return run.written;
}

}  // namespace xcc::peep
