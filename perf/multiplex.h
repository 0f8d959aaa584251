// Splits a selection into sets that a driver can each read at once, to be multiplexed by frame.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "perf/layout.h"
#include "perf/selection.h"

namespace drawmeter::perf {

using MultiplexSets = std::vector<std::vector<CounterId>>;
// Whether these counters, in this order, can be read at once.
using Fits = std::function<bool(std::span<const CounterId> counters)>;

// Counters that only `all` brought in never add a set, unless there would be none. A counter that
// does not even fit alone is in no set.
MultiplexSets split_into_sets(const Selection& selection, const Fits& fits);

// A plain column for each counter that is in any of the sets, in the selection's order. It tells
// the user of those that are in none, and that there are several sets. `splits` has one entry for
// each part of the GPU that has counters of its own.
Layout layout_of_sets(const Catalogue& catalogue, const Selection& selection,
                      std::span<const MultiplexSets> splits, std::vector<Error>& notices);

}  // namespace drawmeter::perf
