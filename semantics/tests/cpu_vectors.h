// Reads the single-instruction bus vectors, which are kept outside the project.
#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <vector>

#include "semantics/support/files.h"

namespace xcc::cpu::vectors {

struct Snapshot {
  uint16_t pc = 0;
  uint8_t s = 0, a = 0, x = 0, y = 0;
  uint8_t p = 0;  // with bits 4 and 5 set, which the chip does not store
  std::map<uint16_t, uint8_t> ram;
  bool operator==(const Snapshot&) const = default;
};

struct Cycle {
  uint16_t address = 0;
  uint8_t value = 0;
  bool is_write = false;
  bool operator==(const Cycle&) const = default;
};

struct Case {
  std::string name;
  Snapshot before, after;
  std::vector<Cycle> cycles;
};

inline std::ostream& operator<<(std::ostream& out, const Snapshot& state) {
  out << fmt::format("pc={:04x} s={:02x} a={:02x} x={:02x} y={:02x} p={:02x}", state.pc, state.s,
                     state.a, state.x, state.y, state.p);
  for (const auto& [address, value] : state.ram)
    out << fmt::format(" {:04x}={:02x}", address, value);
  return out;
}

inline std::ostream& operator<<(std::ostream& out, const Cycle& cycle) {
  return out << fmt::format("{:04x}{}{:02x}", cycle.address, cycle.is_write ? '<' : '>',
                            cycle.value);
}

// A test that is skipped where the vectors are absent.
class Test : public testing::Test {
 protected:
  void SetUp() override {
    if (const char* named = std::getenv("XCC_CPU_VECTORS")) folder_ = named;
    if (!std::filesystem::is_directory(folder_)) {
      GTEST_SKIP() << "no bus vectors in " << folder_ << "; set XCC_CPU_VECTORS to their folder";
    }
  }

  std::vector<Case> cases_of(unsigned opcode) const {
    const auto file =
        nlohmann::json::parse(read_file(fmt::format("{}/{:02x}.json", folder_, opcode)));
    std::vector<Case> cases;
    for (const auto& entry : file) {
      cases.push_back({entry["name"], snapshot(entry["initial"]), snapshot(entry["final"]), {}});
      for (const auto& cycle : entry["cycles"]) {
        cases.back().cycles.push_back({cycle[0], cycle[1], cycle[2] == "write"});
      }
    }
    EXPECT_FALSE(cases.empty()) << "opcode " << opcode;
    return cases;
  }

 private:
  static Snapshot snapshot(const nlohmann::json& from) {
    Snapshot state{from["pc"], from["s"], from["a"], from["x"], from["y"], from["p"], {}};
    state.p |= 0x30;
    for (const auto& cell : from["ram"]) state.ram[cell[0]] = cell[1];
    return state;
  }

  std::string folder_ = "../shared/cpu-vectors";
};

}  // namespace xcc::cpu::vectors
