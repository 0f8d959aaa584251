// Notes what the CPU does while it issues a batch, so that rows can be cleared of its time.
#pragma once

#include <cstdint>
#include <vector>

#include "layer/gl/capabilities.h"
#include "measure/model/waits.h"

namespace drawmeter::gl {

// A batch's log, whose stamps are still the names of their queries.
struct PendingLog {
  IssueLog log;
  std::vector<GLuint> probes;  // The queries that are the log's alone.
};

// A probe is a stamp that no row begins or ends at.
class ProbeWriter {
 public:
  // Returns its query, or 0 if a stamp here would not be exact.
  virtual GLuint write_probe() = 0;

 protected:
  ~ProbeWriter() = default;
};

// On a GPU it costs an event nothing: a call that may flush gets a probe on each side, and the rest
// shows in the stamps. On a software renderer, whose stamps follow the CPU's clock, it
// reads the clock around every event.
class IssueWatch {
 public:
  IssueWatch(const Capabilities& capabilities, ProbeWriter& writer)
      : on_cpu_(capabilities.traits.gl_on_cpu), writer_(writer) {}

  void begin_batch();
  // `last_stamp` is the batch's.
  PendingLog end_batch(GLuint last_stamp);

  // Whether it is to hear of the next event's edges.
  bool is_alert() const { return alert_; }
  bool is_full() const { return pending_.log.entries.size() >= most_entries; }
  // Before an event's stamp is written, and after. `new_pass` is also set outside passes.
  void end_pause();
  void before_event(bool new_pass);
  // `may_have_flushed` is for work that the driver does with passes of its own.
  void after_event(bool may_have_flushed);

  // Around a call that is no event. Only a `weighty` one is worth probes.
  void before_call(bool weighty);
  void after_call();

  // We have flushed, right after this stamp.
  void note_flush(GLuint stamp);

 private:
  using Kind = IssueLog::Entry::Kind;

  static constexpr size_t most_entries = 65536;

  bool probe(Kind kind);
  bool probe_call(Kind kind);

  const bool on_cpu_;
  ProbeWriter& writer_;
  PendingLog pending_;
  bool open_ = false;
  bool alert_ = false;
  bool after_probe_ = false;  // No event has come since a probe or a flushed stamp.
  uint32_t calls_probed_ = 0;
  uint64_t paused_ns_ = 0;  // 0 outside a pause.
};

}  // namespace drawmeter::gl
