// The .calls file beside a capture: what its writer and its readers agree on.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace drawmeter {

inline constexpr std::string_view calls_extension = ".calls";
inline constexpr std::string_view calls_header =
    "start_ns,end_ns,cpu_ns,frame,thread,kind,call,bytes,name";

enum class CallKind : uint8_t {
  frame,
  record,
  submit,
  acquire,
  present,
  wait,
  compile,
  allocate,
  upload,
  readback,
};
inline constexpr std::array<std::string_view, 10> call_kind_names = {
    "frame", "record",  "submit",   "acquire", "present",
    "wait",  "compile", "allocate", "upload",  "readback"};

// In the `name` column of a `frame` line, before the time that its thread waited for a core.
inline constexpr std::string_view ready_word = "ready";

// In the `call` column of a `compile` line.
inline constexpr const char* first_use_call = "first use";

}  // namespace drawmeter
