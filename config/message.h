// Messages to the user from inside someone else's process.
#pragma once

#include <string>
#include <string_view>

namespace drawmeter {

// Writes "drawmeter: TEXT" to stderr as one line. It keeps errno, raises no signal, and gives the
// message up rather than wait for a stalled reader.
void say(std::string_view text) noexcept;

// The C library's words for `error`, untranslated.
std::string error_text(int error);

}  // namespace drawmeter
