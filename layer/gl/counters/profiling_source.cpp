#include "layer/gl/counters/profiling_source.h"

#include <utility>

#include "perf/intel/driver_counters.h"

namespace drawmeter::gl {
namespace {

class PerformanceQueryCalls final : public ProfilingCalls {
 public:
  PerformanceQueryCalls(const Functions& gl, std::vector<GLuint> kinds)
      : gl_(gl), kinds_(std::move(kinds)) {}

  GLuint create(uint32_t set_index) override {
    GLuint handle = 0;
    gl_.CreatePerfQueryINTEL(kinds_[set_index], &handle);
    return handle;
  }
  void destroy(GLuint handle) override {
    const perf::intel::StdinKeeper keeper;
    gl_.DeletePerfQueryINTEL(handle);
  }
  void begin(GLuint handle) override { gl_.BeginPerfQueryINTEL(handle); }
  bool has_begun(uint32_t set_index) override {
    GLuint active = 0;
    gl_.GetPerfQueryInfoINTEL(kinds_[set_index], 0, nullptr, nullptr, nullptr, &active, nullptr);
    return active > 0;
  }
  void end(GLuint handle) override { gl_.EndPerfQueryINTEL(handle); }

  QuerySource::Fetched read(GLuint handle, uint32_t, std::span<std::byte> result) override {
    GLuint written = 0;
    gl_.GetPerfQueryDataINTEL(handle, GL_PERFQUERY_DONOT_FLUSH_INTEL,
                              static_cast<GLsizei>(result.size()), result.data(), &written);
    return written > 0 ? QuerySource::Fetched::ready : QuerySource::Fetched::pending;
  }

 private:
  const Functions& gl_;
  const std::vector<GLuint> kinds_;
};

}  // namespace

std::unique_ptr<ProfilingCalls> performance_query_calls(const Functions& gl,
                                                        std::vector<GLuint> kinds) {
  return std::make_unique<PerformanceQueryCalls>(gl, std::move(kinds));
}

ProfilingSource::ProfilingSource(Session& session, std::unique_ptr<perf::QueryDecoder> decoder,
                                 std::unique_ptr<ProfilingCalls> calls)
    : session_(session),
      decoder_(std::move(decoder)),
      calls_(std::move(calls)),
      free_(decoder_->set_count()) {}

// The one query that it keeps makes Mesa hold on to the GPU's counters.
Result<void> ProfilingSource::try_each_set(const Functions& gl) {
  bool works = make_query(0);
  for (uint32_t set_index = decoder_->set_count(); works && set_index-- > 0;) {
    const GLuint trial = calls_->create(set_index);
    if (trial != 0) calls_->begin(trial);
    works = gl.GetError() == GL_NO_ERROR && trial != 0 && calls_->has_begun(set_index);
    if (works) calls_->end(trial);
    if (trial != 0) calls_->destroy(trial);
  }
  if (!works) give_up();
  if (gl.GetError() == GL_NO_ERROR && works) return {};
  return Error{"the GPU's counters are busy, or the driver is not allowed to use them",
               "close other profilers, and ask for only one of gl, intel and oa"};
}

std::optional<QuerySource::Query> ProfilingSource::begin(uint64_t frame, const Item&) {
  if (given_up_ || !select_set(frame)) return std::nullopt;
  std::vector<GLuint>& free = free_[set_index_];
  if (free.empty() && !make_query(set_index_)) return std::nullopt;
  const Query query{set_index_, free.back()};
  free.pop_back();
  ++unread_;
  calls_->begin(query.handle);
  return query;
}

void ProfilingSource::end(Query query) {
  if (!given_up_) calls_->end(query.handle);
}

QuerySource::Fetched ProfilingSource::fetch(Query query, std::span<std::byte> result) {
  if (given_up_) return Fetched::lost;
  const Fetched fetched = calls_->read(query.handle, query.set_index, result);
  if (fetched == Fetched::pending) return fetched;
  --unread_;
  free_[query.set_index].push_back(query.handle);
  return fetched;
}

void ProfilingSource::after_fetching() {
  if (session_.frames().is_over() && !has_unread()) destroy_queries();
}

bool ProfilingSource::before_program_profiling() {
  give_up();
  return true;
}

// A query fails while any of another set is unread, so between two sets there is a pause.
bool ProfilingSource::select_set(uint64_t frame) {
  if (set_frame_.value_or(frame) != frame && free_.size() > 1) {
    if (has_unread()) return false;
    set_index_ = (set_index_ + 1) % free_.size();
  }
  set_frame_ = frame;
  return true;
}

bool ProfilingSource::make_query(uint32_t set_index) {
  const GLuint handle = calls_->create(set_index);
  if (handle == 0) return false;
  handles_.push_back(handle);
  free_[set_index].push_back(handle);
  return true;
}

void ProfilingSource::destroy_queries() {
  for (const GLuint handle : std::exchange(handles_, {})) calls_->destroy(handle);
  for (std::vector<GLuint>& free : free_) free.clear();
  unread_ = 0;
}

void ProfilingSource::give_up() {
  given_up_ = true;
  destroy_queries();
}

}  // namespace drawmeter::gl
