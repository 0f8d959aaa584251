// What an analysis means, in sentences. Text, JSON and HTML all say the same.
#pragma once

#include <string>
#include <vector>

#include "report/analysis/analysis.h"

namespace drawmeter::report {

// What was measured, on what, and how much of it there is: a line each.
std::vector<std::string> describe_capture(const Analysis& analysis);

// Whether the GPU is what limits the program.
std::string describe_bottleneck(const Analysis& analysis);

// The draw or else the pass that stands out, if its time can be trusted; otherwise empty.
std::string describe_costliest(const Analysis& analysis);

// Whether the capture's rows are fine enough for the times of that dimension to be its own.
bool has_detail_for(const Analysis& analysis, Dimension dimension);

struct Note {
  std::string text;
  bool is_warning;  // The figures mean less than they seem to; otherwise it is advice.
};

// What is missing from the file, or was skipped in it.
std::vector<std::string> warnings_about_file(const Analysis& analysis);

// What is flagged, unmeasured or left out, and what to run next.
std::vector<Note> notes_on(const Analysis& analysis);

// As in "7" or "0-2".
std::string frame_span(uint64_t first, uint64_t last);

}  // namespace drawmeter::report
