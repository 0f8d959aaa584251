// Neighbouring counter queries of one kind, whose results are fetched by one call.
#pragma once

#include "layer/vulkan/objects/query_set.h"

namespace drawmeter::vulkan {

struct ResultRun {
  const QueryKind* kind;
  QueryRun queries;

  size_t stride() const { return kind->result_size(); }
  size_t bytes() const { return stride() * queries.count; }
};

template <class Visit>
void for_each_counter_query(const QuerySets& sets, const Visit& visit) {
  for (const auto& set : sets) {
    const auto& by_source = set->counters.by_source();
    for (size_t source = 0; source < by_source.size(); ++source) {
      for (const CounterQuery& query : by_source[source]) visit(source, query);
    }
  }
}

// The runs that the GPU copies, or those that the host reads. Their results lie one after another.
inline std::vector<ResultRun> result_runs(const QuerySets& sets, bool copied) {
  std::vector<ResultRun> runs;
  for_each_counter_query(sets, [&](size_t, const CounterQuery& query) {
    if (query.kind->copied != copied || query.views.count == 0) return;
    QueryRun* last = runs.empty() ? nullptr : &runs.back().queries;
    if (last && last->pool == query.views.pool && last->first + last->count == query.views.first) {
      last->count += query.views.count;
    } else {
      runs.push_back({query.kind, query.views});
    }
  });
  return runs;
}

}  // namespace drawmeter::vulkan
