#include "perf/multiplex.h"

#include <algorithm>
#include <set>

namespace drawmeter::perf {
namespace {

// Mesa's Intel drivers choose a metric set by the first counter, and the likeliest to make them
// choose badly is one that many sets have. So a counter is tried at either end.
bool add_to_set(std::vector<CounterId>& set, CounterId id, const Fits& fits) {
  set.push_back(id);
  if (fits(set)) return true;
  std::rotate(set.begin(), set.end() - 1, set.end());
  if (set.size() > 1 && fits(set)) return true;
  set.erase(set.begin());
  return false;
}

void place_in_sets(MultiplexSets& sets, CounterId id, bool may_add_set, const Fits& fits) {
  for (std::vector<CounterId>& set : sets) {
    if (add_to_set(set, id, fits)) return;
  }
  std::vector<CounterId> alone;
  if (may_add_set && add_to_set(alone, id, fits)) sets.push_back(alone);
}

}  // namespace

MultiplexSets split_into_sets(const Selection& selection, const Fits& fits) {
  MultiplexSets sets;
  for (const CounterId id : selection.counters) place_in_sets(sets, id, true, fits);
  for (const CounterId id : selection.if_they_fit) place_in_sets(sets, id, sets.empty(), fits);
  return sets;
}

Layout layout_of_sets(const Catalogue& catalogue, const Selection& selection,
                      std::span<const MultiplexSets> splits, std::vector<Error>& notices) {
  std::set<CounterId> placed;
  size_t max_sets = 0;
  for (const MultiplexSets& sets : splits) {
    max_sets = std::max(max_sets, sets.size());
    for (const std::vector<CounterId>& set : sets) placed.insert(set.begin(), set.end());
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
  if (max_sets > 1) {
    notices.push_back({"these counters cannot be read at once, so " + std::to_string(max_sets) +
                           " sets are multiplexed by the frame in which work is recorded, and each "
                           "row has values for one set only",
                       "ask for fewer counters to get all of them in every row"});
  }
  return layout;
}

}  // namespace drawmeter::perf
