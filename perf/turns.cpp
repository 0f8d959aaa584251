#include "perf/turns.h"

#include <algorithm>
#include <set>

namespace drawmeter::perf {
namespace {

// Mesa's Intel drivers choose a metric set by the first counter, and the likeliest to make them
// choose badly is one that many sets have. So a counter is tried at either end.
bool join_turn(std::vector<CounterId>& turn, CounterId id, const Fits& fits) {
  turn.push_back(id);
  if (fits(turn)) return true;
  std::rotate(turn.begin(), turn.end() - 1, turn.end());
  if (turn.size() > 1 && fits(turn)) return true;
  turn.erase(turn.begin());
  return false;
}

void place_in_turns(Turns& turns, CounterId id, bool may_add_turn, const Fits& fits) {
  for (std::vector<CounterId>& turn : turns) {
    if (join_turn(turn, id, fits)) return;
  }
  std::vector<CounterId> alone;
  if (may_add_turn && join_turn(alone, id, fits)) turns.push_back(alone);
}

}  // namespace

Turns split_into_turns(const Selection& selection, const Fits& fits) {
  Turns turns;
  for (const CounterId id : selection.counters) place_in_turns(turns, id, true, fits);
  for (const CounterId id : selection.if_they_fit) place_in_turns(turns, id, turns.empty(), fits);
  return turns;
}

Layout layout_of_turns(const Catalogue& catalogue, const Selection& selection,
                       std::span<const Turns> splits, std::vector<Error>& notices) {
  std::set<CounterId> placed;
  size_t most_turns = 0;
  for (const Turns& turns : splits) {
    most_turns = std::max(most_turns, turns.size());
    for (const std::vector<CounterId>& turn : turns) placed.insert(turn.begin(), turn.end());
  }
  Layout layout{.source = catalogue.source, .stalls = true};
  std::vector<CounterId> unreadable, surplus;
  const auto add = [&](CounterId id, std::vector<CounterId>& missing) {
    placed.contains(id) ? layout.add_plain(catalogue.counters[id]) : missing.push_back(id);
  };
  for (const CounterId id : selection.counters) add(id, unreadable);
  for (const CounterId id : selection.if_they_fit) add(id, surplus);

  if (!unreadable.empty()) {
    notices.push_back(
        {"left out, because the program's queues cannot count them in one run of "
         "its work: " +
             listed_names(catalogue, unreadable),
         "choose others from `drawmeter counters`"});
  }
  if (!surplus.empty()) notices.push_back(left_out(catalogue, surplus));
  if (most_turns > 1) {
    notices.push_back({"these counters cannot be read at once, so " + std::to_string(most_turns) +
                           " sets take turns by the frame in which work is recorded, and a row "
                           "has only its set's cells",
                       "ask for fewer to have them all in every row"});
  }
  return layout;
}

}  // namespace drawmeter::perf
