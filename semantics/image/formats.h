// The kinds of file that hold a linked program.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "semantics/image/image.h"

namespace xcc {

// A C64 program starts with this BASIC, "10 SYS2061", which calls the byte after it.
inline constexpr uint16_t kBasicStart = 0x0801;
inline constexpr std::array<uint8_t, 12> kBasicLine{0x0B, 0x08, 10,  0, 0x9E, '2',
                                                    '0',  '6',  '1', 0, 0,    0};

// The C64's processor port, and the value that puts RAM in the place of BASIC's ROM.
inline constexpr uint16_t kBankPort = 0x0001;
inline constexpr uint8_t kBanksWithoutBasic = 0x36;

// Where no system has an exit vector, the file holds one: after the jump that follows the BASIC,
// or below the processor's own vectors.
inline constexpr uint16_t kPrgExitVector = kBasicStart + kBasicLine.size() + 3;
inline constexpr uint16_t kRomExitVector = 0xFFF8;

inline constexpr uint16_t kResetVector = 0xFFFC;

// The NES's picture processor. Bit 7 of its status is set once in each frame, until it is read.
inline constexpr uint16_t kPpuControl = 0x2000, kPpuMask = 0x2001, kPpuStatus = 0x2002;
inline constexpr uint32_t kChrSize = 0x2000;

// Every format but xex and hex holds one run of addresses. This is what comes before it,
std::string file_header(const Image& image);
// its first address,
uint16_t first_stored_address(const Image& image);
// and what fills its gaps, as in an erased ROM.
inline constexpr uint8_t kPadding = 0xFF;

std::string write_image(const Image& image);

// Both throw InputError, with `name` and the place. The start of an xex is left to its loader.
Format format_of(std::string_view file, const std::string& name);
Image read_image(std::string_view file, Format format, const std::string& name);

}  // namespace xcc
