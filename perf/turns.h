// Splits a selection into sets that a driver can each read at once, and that take turns by frame.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "perf/layout.h"
#include "perf/selection.h"

namespace drawmeter::perf {

using Turns = std::vector<std::vector<CounterId>>;
// Whether these counters, in this order, can be read at once.
using Fits = std::function<bool(std::span<const CounterId> counters)>;

// Counters that only `all` brought in never add a turn, unless there would be none. A counter that
// does not even fit alone is in no turn.
Turns split_into_turns(const Selection& selection, const Fits& fits);

// A plain column for each counter that is in any of the turns, in the selection's order. It tells
// the user of those that are in none, and that there are several turns. `splits` has one entry for
// each part of the GPU that has counters of its own.
Layout layout_of_turns(const Catalogue& catalogue, const Selection& selection,
                       std::span<const Turns> splits, std::vector<Error>& notices);

}  // namespace drawmeter::perf
