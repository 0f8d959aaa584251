// What GL_INTEL_performance_query and GL_AMD_performance_monitor have in common.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "layer/gl/counters/query_source.h"

namespace drawmeter::gl {

// One extension's calls, for the queries of each turn.
class ProfilingCalls {
 public:
  virtual ~ProfilingCalls() = default;

  virtual GLuint create(uint32_t turn) = 0;  // 0 if the driver has no more.
  virtual void destroy(GLuint handle) = 0;
  virtual void begin(GLuint handle) = 0;
  virtual void end(GLuint handle) = 0;
  virtual QuerySource::Fetched read(GLuint handle, uint32_t turn, std::span<std::byte> result) = 0;
};

// For GL_INTEL_performance_query, with the id of each turn's kind of query.
std::unique_ptr<ProfilingCalls> performance_query_calls(const Functions& gl,
                                                        std::vector<GLuint> kinds);

// It tries a query of each turn at once, so that a refusal is no error for the program to find.
QuerySource::Made make_profiling_source(const Functions& gl, std::unique_ptr<perf::Bracket> bracket,
                                        std::unique_ptr<ProfilingCalls> calls);

}  // namespace drawmeter::gl
