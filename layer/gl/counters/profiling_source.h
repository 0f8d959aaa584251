// What GL_INTEL_performance_query and GL_AMD_performance_monitor have in common.
#pragma once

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

class ProfilingSource : public QuerySource {
 public:
  ProfilingSource(const Session& session, std::unique_ptr<perf::Bracket> bracket,
                  std::unique_ptr<ProfilingCalls> calls);

  // For while the source is made, when a refusal is no error for the program to find.
  std::optional<perf::Error> try_each_turn(const Functions& gl);

  const perf::Bracket& bracket() const override { return *bracket_; }
  std::optional<Query> begin(uint64_t frame, const Item& work) override;
  void end(Query query) override;
  Fetched fetch(Query query, std::span<std::byte> result) override;
  void after_fetching() override;
  bool before_program_profiling() override;

 protected:
  bool has_unread() const { return unread_ > 0; }
  bool has_queries() const { return !handles_.empty(); }
  bool has_given_up() const { return given_up_; }
  // With the last query, the driver lets go of the GPU's counters.
  void destroy_queries();

 private:
  bool take_turn(uint64_t frame);
  bool make_query(uint32_t turn);
  void give_up();

  const Session& session_;
  const std::unique_ptr<perf::Bracket> bracket_;
  const std::unique_ptr<ProfilingCalls> calls_;
  std::vector<GLuint> handles_;
  std::vector<std::vector<GLuint>> free_;  // By turn.
  uint32_t turn_ = 0;
  std::optional<uint64_t> turn_frame_;
  size_t unread_ = 0;
  bool given_up_ = false;
};

}  // namespace drawmeter::gl
