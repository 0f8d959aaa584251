// Frame times as bars in a terminal.
#pragma once

#include "base/os/terminal.h"
#include "report/live/watch.h"

namespace drawmeter::report {

// Time runs to the right. A column shows the longest frame in its part of the window.
std::vector<os::Line> frame_graph(const Snapshot& snapshot, os::Display size);

}  // namespace drawmeter::report
