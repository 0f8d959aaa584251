// The `stats` source. GL has a query target for each statistic, so one of ours is several of its.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "layer/gl/counters/catalogues.h"
#include "layer/gl/counters/counters.h"

namespace drawmeter::gl {
namespace {

// In the order of perf::Statistic.
constexpr std::array<GLenum, perf::statistic_count> statistic_targets = {
    GL_VERTICES_SUBMITTED,
    GL_PRIMITIVES_SUBMITTED,
    GL_VERTEX_SHADER_INVOCATIONS,
    GL_GEOMETRY_SHADER_INVOCATIONS,
    GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED,
    GL_CLIPPING_INPUT_PRIMITIVES,
    GL_CLIPPING_OUTPUT_PRIMITIVES,
    GL_FRAGMENT_SHADER_INVOCATIONS,
    GL_TESS_CONTROL_SHADER_PATCHES,
    GL_TESS_EVALUATION_SHADER_INVOCATIONS,
    GL_COMPUTE_SHADER_INVOCATIONS,
};

// Such a list begins its query whenever it is called, and any context may share it.
std::atomic<bool> display_lists_have_statistics{false};

class StatisticsSource final : public QuerySource {
 public:
  StatisticsSource(const Setup& setup, const perf::Selection& selection, perf::Statistics countable)
      : gl_(setup.gl), query_names_(setup.query_names), decoder_(selection, countable, ~countable) {
    for (size_t bit = 0; bit < statistic_targets.size(); ++bit) {
      if (decoder_.counted() >> bit & 1) targets_.push_back(statistic_targets[bit]);
    }
  }

  const perf::QueryDecoder& decoder() const override { return decoder_; }

  std::optional<Query> begin(uint64_t, const Item&) override {
    if (must_yield() || (free_.empty() && !make_query())) return std::nullopt;
    const GLuint first = free_.back();
    free_.pop_back();
    for (size_t i = 0; i < targets_.size(); ++i) gl_.BeginQuery(targets_[i], names_[first + i]);
    return Query{.handle = first};
  }

  void end(Query) override {
    for (const GLenum target : targets_) gl_.EndQuery(target);
  }

  Fetched fetch(Query query, std::span<std::byte> result) override {
    const std::span<const GLuint> names(&names_[query.handle], targets_.size());
    for (const GLuint name : names) {
      GLuint available = 0;
      gl_.GetQueryObjectuiv(name, GL_QUERY_RESULT_AVAILABLE, &available);
      if (!available) return Fetched::pending;
    }
    for (size_t i = 0; i < names.size(); ++i) {
      GLuint64 count = 0;
      gl_.GetQueryObjectui64v(names[i], GL_QUERY_RESULT, &count);
      std::memcpy(&result[i * sizeof count], &count, sizeof count);
    }
    free_.push_back(query.handle);
    return Fetched::ready;
  }

  void before_program_statistics(bool in_display_list) override {
    program_counts_too_ = true;
    if (in_display_list) display_lists_have_statistics = true;
  }

 private:
  // A target has one query at a time. Asking is slow on a threaded driver, so most programs are
  // spared it.
  bool must_yield() const {
    const auto is_taken = [&](GLenum target) {
      GLint name = 0;
      gl_.GetQueryiv(target, GL_CURRENT_QUERY, &name);
      return name != 0;
    };
    return display_lists_have_statistics ||
           (program_counts_too_ && std::any_of(targets_.begin(), targets_.end(), is_taken));
  }

  bool make_query() {
    const size_t first = names_.size();
    for (size_t i = 0; i < targets_.size(); ++i) names_.push_back(query_names_.make());
    if (names_.back() != 0) {
      free_.push_back(static_cast<GLuint>(first));
    } else {
      names_.resize(first);
    }
    return !free_.empty();
  }

  const Functions& gl_;
  QueryNames& query_names_;
  const perf::StatisticsDecoder decoder_;
  std::vector<GLenum> targets_;
  std::vector<GLuint> names_;  // A query's handle is the index of its first.
  std::vector<GLuint> free_;
  bool program_counts_too_ = false;
};

}  // namespace

bool is_statistics_target(GLenum target) {
  return std::count(statistic_targets.begin(), statistic_targets.end(), target) > 0;
}

QuerySource::Made make_statistics_source(const QuerySource::Setup& setup) {
  const perf::Selection selection = perf::select(perf::statistics_catalogue(), setup.names);
  setup.notices = selection.problems;
  if (selection.empty()) return nullptr;
  const perf::Statistics countable = countable_statistics(setup.capabilities);
  if (countable == 0) {
    return perf::no_statistics(setup.capabilities.es ? "OpenGL ES" : setup.capabilities.renderer);
  }
  return std::make_unique<StatisticsSource>(setup, selection, countable);
}

}  // namespace drawmeter::gl
