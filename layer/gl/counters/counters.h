// Begins and ends a context's counter queries, and fetches their results.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "layer/gl/counters/query_source.h"
#include "layer/gl/display_lists.h"
#include "measure/model/queries.h"
#include "measure/session.h"

namespace drawmeter::gl {

// The counter queries of one batch, until they have all been fetched.
class CounterBatch {
 public:
  void add(size_t index, QuerySource& source, QuerySource::Query query) {
    queries_.push_back({index, &source, query});
  }
  // Fetches what is ready, and returns whether that is all.
  bool fetch();

  std::vector<Readings> readings;

 private:
  struct Begun {
    size_t index;
    QuerySource* source;
    QuerySource::Query query;
  };

  std::vector<Begun> queries_;
  size_t fetched_ = 0;
};

class Counters final : public QueryWriter {
 public:
  // Opens the sources that the user wants, and tells of any that the context cannot have.
  Counters(Session& session, const Functions& gl, const Capabilities& capabilities,
           QueryNames& names, const DisplayLists& lists);

  QueueCounters for_queue() const;

  // Returns this if there are any counters.
  QueryWriter* begin_batch();
  ActiveQueries begin_work(const Item& work) override;
  void cut() override;
  CounterBatch end_batch();
  // As QuerySource has them.
  void after_fetching();
  bool blocks_other_contexts() const;

  // A call that would end a query could not be made while the list is open.
  void before_display_list();
  void after_display_list() { in_display_list_ = false; }
  // Before the program begins, ends or asks about a query. It must find none of ours open.
  void before_program_query(GLenum target);
  // Before it makes a performance query or monitor.
  void before_program_profiling();

 private:
  struct Slot {
    std::unique_ptr<QuerySource> source;
    std::optional<QuerySource::Query> open;
  };

  Session& session_;
  const DisplayLists& lists_;
  std::vector<Slot> slots_;
  bool multiplexes_ = false;
  bool in_display_list_ = false;
  uint64_t frame_ = 0;
  CounterBatch batch_;
};

bool is_statistics_target(GLenum target);

}  // namespace drawmeter::gl
