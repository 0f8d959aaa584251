#include "layer/gl/issue_watch.h"

#include <utility>

namespace drawmeter::gl {
namespace {

// In a batch. A program that uploads before each draw must not pay for two more stamps a draw.
constexpr uint32_t most_calls_probed = 32;
constexpr uint64_t shortest_pause_ns = 10'000;

}  // namespace

void IssueWatch::begin_batch() {
  pending_ = {.log = {.opened_ns = os::now_ns(), .on_cpu = on_cpu_}};
  open_ = true;
  alert_ = on_cpu_;
  after_probe_ = false;
  calls_probed_ = 0;
  paused_ns_ = 0;
}

PendingLog IssueWatch::end_batch(GLuint last_stamp) {
  if (!std::exchange(open_, false)) return {};
  IssueLog& log = pending_.log;
  log.closed_ns = os::now_ns();
  if (alert_ && !on_cpu_) log.entries.push_back({Kind::after_call, log.closed_ns, last_stamp});
  alert_ = false;
  return std::move(pending_);
}

void IssueWatch::end_pause() {
  const uint64_t began = std::exchange(paused_ns_, 0);
  if (began == 0) return;
  const uint64_t now = os::now_ns();
  if (now - began >= shortest_pause_ns) pending_.log.entries.push_back({Kind::pause, began, now});
}

void IssueWatch::before_event(bool new_pass) {
  if (!on_cpu_) {
    probe(Kind::after_call);
    alert_ = false;
  } else if (new_pass && !after_probe_ && !probe(Kind::caught_up)) {
    // The driver flushes the pass before, which may then run during a pause.
    pending_.log.entries.push_back({Kind::unseen_flush});
  }
  after_probe_ = false;
}

void IssueWatch::after_event(bool may_have_flushed) {
  if (!on_cpu_ || paused_ns_ != 0) return;
  if (may_have_flushed && !after_probe_ && !probe(Kind::caught_up))
    pending_.log.entries.push_back({Kind::unseen_flush});
  paused_ns_ = os::now_ns();
}

void IssueWatch::before_call(bool weighty) {
  if (!open_ || after_probe_) return;
  if (on_cpu_) {
    // The renderer may work, and be waited for, inside the call. A probe tells until when.
    end_pause();
    if (weighty && probe_call(Kind::caught_up)) paused_ns_ = os::now_ns();
  } else if (weighty && probe_call(Kind::before_call)) {
    alert_ = true;
  }
}

void IssueWatch::after_call() {
  if (on_cpu_ && paused_ns_ == 0) paused_ns_ = os::now_ns();
}

void IssueWatch::note_flush(GLuint stamp) {
  if (!open_) return;
  pending_.log.entries.push_back({on_cpu_ ? Kind::caught_up : Kind::sent, os::now_ns(), stamp});
  after_probe_ = on_cpu_;
}

bool IssueWatch::probe(Kind kind) {
  const GLuint query = writer_.write_probe();
  if (query == 0) return false;
  pending_.probes.push_back(query);
  pending_.log.entries.push_back({kind, os::now_ns(), query});
  return after_probe_ = true;
}

bool IssueWatch::probe_call(Kind kind) {
  if (calls_probed_ == most_calls_probed) return false;
  ++calls_probed_;
  return probe(kind);
}

}  // namespace drawmeter::gl
