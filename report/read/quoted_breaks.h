// Makes one line of a row that has line breaks in a quoted cell, as a spreadsheet saves it.
#pragma once

#include <span>

namespace drawmeter::report {

// Stands for such a break, so that the file's lines can still be counted.
inline constexpr char quoted_break = '\v';

// Replaces the breaks in `lines`, and returns how many bytes of them are settled. The rest starts
// with a line whose cell may be closed by what follows, which cannot be if these are the last.
size_t join_quoted_breaks(std::span<char> lines, bool are_last);

}  // namespace drawmeter::report
