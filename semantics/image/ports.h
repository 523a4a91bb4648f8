// What a program can count on in the simulator and in the IR interpreter.
#pragma once

#include <cstdint>

namespace xcc {

inline constexpr uint16_t kOutputPort = 0xD7F0;  // outputs the byte unchanged
inline constexpr uint16_t kExitPort = 0xD7F1;    // exits with the byte as the status
inline constexpr uint16_t kTimerPort = 0xD7F2;   // starts (1) or stops (0) the timed count

// What memory holds before anything is loaded or stored there.
inline constexpr uint8_t kUnsetByte = 0xA5;

}  // namespace xcc
