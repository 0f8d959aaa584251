// A source whose counters are read by GL queries around the program's work.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/result.h"
#include "layer/gl/capabilities.h"
#include "layer/gl/query_names.h"
#include "measure/session.h"
#include "perf/query_decoder.h"

namespace drawmeter::gl {

// It is called only while its context is current, and must raise no GL error once it is made. Its
// destructor may run anywhere, and leaves the GL objects to go with the context.
class QuerySource {
 public:
  // The context is current for the first time, so glGetError holds nothing of the program's.
  struct Setup {
    const Functions& gl;
    const Capabilities& capabilities;
    QueryNames& query_names;
    Session& session;
    std::vector<std::string> names;  // For perf::select().
    std::vector<Error>& notices;     // Gets what the user should know.
  };
  // Null if nothing is selected, which the notices then explain.
  using Made = Result<std::unique_ptr<QuerySource>>;

  struct Query {
    uint32_t set_index = 0;
    GLuint handle = 0;
  };
  enum class Fetched : uint8_t { pending, ready, lost };

  virtual ~QuerySource() = default;

  virtual const perf::QueryDecoder& decoder() const = 0;
  // Nothing if the coming work cannot be counted. `frame` is 0 unless a source multiplexes.
  virtual std::optional<Query> begin(uint64_t frame, const Item& work) = 0;
  virtual void end(Query query) = 0;
  // Never waits. Unless it is pending, the query is the source's again.
  virtual Fetched fetch(Query query, std::span<std::byte> result) = 0;

  // The context has fetched what was ready.
  virtual void after_fetching() {}
  // Whether another context may get no counters until this one's results have all been fetched.
  virtual bool blocks_other_contexts() const { return false; }

  // The program is about to do one of these, and no query of ours is open.
  virtual void before_program_statistics(bool /*in_display_list*/) {}
  // Returns whether the source gives up.
  virtual bool before_program_profiling() { return false; }
};

// counters.cpp lists these.
QuerySource::Made make_statistics_source(const QuerySource::Setup& setup);
QuerySource::Made make_driver_source(const QuerySource::Setup& setup);
QuerySource::Made make_intel_source(const QuerySource::Setup& setup);

}  // namespace drawmeter::gl
