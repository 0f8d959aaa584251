// The `cpu` option's log: a line for each row as it is recorded.
#pragma once

#include <cstdint>

#include "base/os/clock.h"
#include "measure/model/row.h"

namespace drawmeter {

class CpuSink {
 public:
  // Fills in the frame, and the batch if it is 0.
  virtual void log(CpuRow& row) = 0;

 protected:
  ~CpuSink() = default;
};

// The lines of one recording.
class CpuLog {
 public:
  // A row of a single event is logged at once, so that it shows while stepping in a debugger;
  // others when their `event_count` is known.
  CpuLog(CpuSink& sink, bool single_events) : sink_(sink), single_events_(single_events) {}

  void event(EventType type, uint64_t count) {
    if (row_.events++ == 0) {
      row_.time_ns = os::now_ns();
      row_.type = type;
      row_.count = count;
    }
    if (single_events_) end_row();
  }

  void end_row() {
    if (row_.events == 0) return;
    sink_.log(row_);
    row_.events = 0;
    ++row_.index;
  }

 private:
  CpuSink& sink_;
  bool single_events_;
  CpuRow row_;
};

}  // namespace drawmeter
