// Writes GitHub's Markdown, in which no text becomes markup, a link or a mention.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/write/table.h"

namespace drawmeter::report {

std::string markdown_code(std::string_view text);

// A command in backquotes becomes code.
std::string markdown_sentence(std::string_view text);

// A table for each bold line of `table`, which is its heading. A line of only text is a paragraph.
std::vector<std::string> markdown_tables(const Table& table);

}  // namespace drawmeter::report
