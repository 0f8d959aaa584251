// Turns a stream's records into samples, one for each pair of reports.
#pragma once

#include <array>
#include <vector>

#include "perf/intel/records.h"
#include "perf/intel/report.h"
#include "perf/sampler.h"

namespace drawmeter::perf::intel {

class Decoder {
 public:
  // A sample's raw values are the deltas of `slots`, in that order.
  Decoder(const Chip& chip, std::vector<uint8_t> slots);

  // The slots that a stream of this GPU fills.
  static SlotSet available_slots(Generation generation);
  bool follows_time(size_t raw) const;

  // Reports hold only the clock's low bits. The first one, and the first after a lost buffer, is
  // placed within half a wrap of the last reading that is given here.
  void clock_was(uint64_t ticks);
  // Whether the next report is such a one.
  bool needs_clock() const { return !has_previous_ || buffer_lost_; }

  // Returns false for a report of the wrong size. Other types of record are skipped.
  bool take(const Record& record, const Sampler::Sink& sink);

 private:
  void take_report(Bytes report, const Sampler::Sink& sink);
  uint64_t extend(uint32_t timestamp) const;
  void fill(Sample& sample, Bytes report, const ReportHeader& header);

  const Generation generation_;
  const ReportFormat& format_;
  const uint32_t shift_;
  const uint32_t clock_bits_;
  const std::vector<uint8_t> slots_;
  std::vector<uint64_t> raws_;
  Deltas deltas_{};

  std::optional<uint64_t> reference_;
  bool has_previous_ = false;
  bool buffer_lost_ = false;
  bool report_lost_ = false;
  std::array<std::byte, ReportFormat::largest> previous_{};
  ReportHeader previous_header_;
  uint64_t previous_time_ = 0;  // On the reports' clock.
  uint64_t phase_ = 0;  // The first report's bits that the shift drops. Ticks count from it.
};

}  // namespace drawmeter::perf::intel
