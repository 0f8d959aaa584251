// The `intel` source: the raw query of Mesa's GL_INTEL_performance_query.
#include <atomic>

#include "layer/gl/counters/profiling_source.h"
#include "measure/counter_notices.h"
#include "perf/intel/raw_query.h"

namespace drawmeter::gl {
namespace {

using perf::intel::RawQuery;

// Mesa opens a stream for each context, and the GPU takes one at a time. So contexts alternate.
struct OaUnit {
  std::atomic<const void*> holder{nullptr};
  std::atomic<const void*> last_holder{nullptr};
  std::atomic<bool> wanted{false};  // By a context that draws, and is not the holder.
};

constinit OaUnit oa_unit;

class IntelSource final : public ProfilingSource {
 public:
  IntelSource(const Setup& setup, RawQuery& registers, std::unique_ptr<RawQuery> query, GLuint kind)
      : ProfilingSource(setup.session, std::move(query), performance_query_calls(setup.gl, {kind})),
        session_(setup.session),
        gl_(setup.gl),
        registers_(registers) {}

  ~IntelSource() override {
    if (holds_unit()) oa_unit.holder = nullptr;
  }

  // If another context has the unit, that shows that it works.
  Result<void> try_unit() {
    if (!claim_unit()) return {};
    Result<void> tried = registers_.load();
    if (tried) tried = try_each_set(gl_);
    release_unit();
    return tried;
  }

  std::optional<Query> begin(uint64_t frame, const Item& work) override {
    if (has_given_up()) return std::nullopt;
    if (!holds_unit()) return claim_and_begin(frame, work);
    if (oa_unit.wanted && session_.frames().current().first != tried_in_frame_) return std::nullopt;
    return ProfilingSource::begin(frame, work);
  }

  void after_fetching() override {
    if (!holds_unit()) return;
    ProfilingSource::after_fetching();
    if (!has_queries() || (blocks_other_contexts() && !has_unread())) release_unit();
  }

  // Opening a stream is slow, so a context keeps the unit once it has got it twice in a row.
  bool blocks_other_contexts() const override {
    return holds_unit() && (!is_only_user_ || oa_unit.wanted);
  }

 private:
  bool holds_unit() const { return oa_unit.holder == this; }

  bool claim_unit() {
    const void* nobody = nullptr;
    return oa_unit.holder.compare_exchange_strong(nobody, this);
  }

  void release_unit() {
    destroy_queries();
    registers_.unload();
    oa_unit.holder = nullptr;
  }

  std::optional<Query> claim_and_begin(uint64_t frame, const Item& work) {
    if (failed_ && session_.frames().current().first == tried_in_frame_) return std::nullopt;
    if (!claim_unit()) {
      // A context that only loads textures is not worth the rows that a handover costs.
      if (work.shaders && !oa_unit.wanted.exchange(true)) {
        log_once(
            "intel: one GL context at a time can have the counters, so they alternate and some "
            "rows have empty cells; counters=oa has them for all");
      }
      return std::nullopt;
    }
    tried_in_frame_ = session_.frames().current().first;
    is_only_user_ = oa_unit.last_holder.exchange(this) == this && !oa_unit.wanted;
    oa_unit.wanted = false;
    const Result<void> loaded = registers_.load();
    if (!loaded) log_unavailable("intel", loaded.error());
    const std::optional<Query> query = loaded ? ProfilingSource::begin(frame, work) : std::nullopt;
    // Another profiler can still have come first. Only then is glGetError called, since it may hold
    // an error of the program's.
    failed_ = !query || !has_begun();
    if (query && failed_) gl_.GetError();
    failed_ ? release_unit() : registers_.unload();
    return failed_ ? std::nullopt : query;
  }

  Session& session_;
  const Functions& gl_;
  RawQuery& registers_;
  uint64_t tried_in_frame_ = 0;
  bool failed_ = false;
  bool is_only_user_ = false;
};

}  // namespace

QuerySource::Made make_intel_source(const QuerySource::Setup& setup) {
  constexpr const char* extension = "GL_INTEL_performance_query";
  const Options& options = setup.session.options();
  if (perf::CounterRequest(options.all_counters()).wants("gl")) return perf::oa_unit_taken_by("gl");
  auto query = RawQuery::open(
      perf::intel::QueryApi::gl,
      {.gpu = setup.capabilities.gpu, .names = setup.names, .metrics = options.metrics},
      setup.notices);
  if (!query) return query.error();
  if (!setup.capabilities.has(extension)) return perf::intel::no_raw_queries(extension);

  char name[] = "Intel_Raw_Hardware_Counters_Set_0_Query";
  GLuint kind = 0;
  setup.gl.GetPerfQueryIdByNameINTEL(name, &kind);
  if (setup.gl.GetError() != GL_NO_ERROR) return perf::intel::no_raw_queries(name);

  RawQuery& registers = **query;
  auto source = std::make_unique<IntelSource>(setup, registers, std::move(*query), kind);
  if (const Result<void> tried = source->try_unit(); !tried) return tried.error();
  return source;
}

}  // namespace drawmeter::gl
