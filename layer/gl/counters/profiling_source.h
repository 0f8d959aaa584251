// What GL_INTEL_performance_query and GL_AMD_performance_monitor have in common.
#pragma once

#include <memory>
#include <vector>

#include "layer/gl/counters/query_source.h"

namespace drawmeter::gl {

// One extension's calls, for the queries of each multiplex set.
class ProfilingCalls {
 public:
  virtual ~ProfilingCalls() = default;

  virtual GLuint create(uint32_t set_index) = 0;  // 0 if the driver has no more.
  virtual void destroy(GLuint handle) = 0;
  virtual void begin(GLuint handle) = 0;
  // Whether a query of that set is open. A driver with a thread of its own raises no error if not.
  virtual bool has_begun(uint32_t /*set_index*/) { return true; }
  virtual void end(GLuint handle) = 0;
  virtual QuerySource::Fetched read(GLuint handle, uint32_t set_index,
                                    std::span<std::byte> result) = 0;
};

// For GL_INTEL_performance_query, with the id of each set's kind of query.
std::unique_ptr<ProfilingCalls> performance_query_calls(const Functions& gl,
                                                        std::vector<GLuint> kinds);

class ProfilingSource : public QuerySource {
 public:
  ProfilingSource(Session& session, std::unique_ptr<perf::QueryDecoder> decoder,
                  std::unique_ptr<ProfilingCalls> calls);

  // For while the source is made, when a GL error cannot reach the program.
  Result<void> try_each_set(const Functions& gl);

  const perf::QueryDecoder& decoder() const override { return *decoder_; }
  std::optional<Query> begin(uint64_t frame, const Item& work) override;
  void end(Query query) override;
  Fetched fetch(Query query, std::span<std::byte> result) override;
  void after_fetching() override;
  bool before_program_profiling() override;

 protected:
  bool has_unread() const { return unread_ > 0; }
  bool has_queries() const { return !handles_.empty(); }
  bool has_given_up() const { return given_up_; }
  bool has_begun() const { return calls_->has_begun(set_index_); }
  // With the last query, the driver releases the GPU's counters.
  void destroy_queries();

 private:
  bool select_set(uint64_t frame);
  bool make_query(uint32_t set_index);
  void give_up();

  Session& session_;
  const std::unique_ptr<perf::QueryDecoder> decoder_;
  const std::unique_ptr<ProfilingCalls> calls_;
  std::vector<GLuint> handles_;
  std::vector<std::vector<GLuint>> free_;  // By set.
  uint32_t set_index_ = 0;
  std::optional<uint64_t> set_frame_;
  size_t unread_ = 0;
  bool given_up_ = false;
};

}  // namespace drawmeter::gl
