#include "perf/intel/decoder.h"

namespace drawmeter::perf::intel {

Decoder::Decoder(const Chip& chip, std::vector<uint8_t> slots)
    : generation_(chip.generation()),
      format_(format_of(generation_)),
      shift_(chip.report_shift),
      clock_bits_(chip.timestamp_bits),
      slots_(std::move(slots)),
      raws_(slots_.size()) {}

SlotSet Decoder::available_slots(Generation generation) {
  SlotSet slots = format_of(generation).slots();
  if (generation == Generation::haswell) return slots;
  slots.set(slot::timer_reports).set(slot::switch_reports).set(slot::trigger_reports);
  return slots.set(slot::unslice_ratio).set(slot::slice_ratio, generation < Generation::gen12);
}

bool Decoder::follows_time(size_t raw) const {
  const uint8_t which = slots_[raw];
  // Haswell's reports have no clock count, and its RenderBasic set counts clocks in C2.
  const uint8_t clocks = generation_ == Generation::haswell ? slot::c + 2 : slot::clocks;
  return which == slot::time || which == clocks || which == slot::slice_ratio ||
         which == slot::unslice_ratio || which == slot::timer_reports;
}

void Decoder::clock_was(uint64_t ticks) {
  reference_ = reference_ ? *reference_ + low_bits(ticks - *reference_, clock_bits_) : ticks;
}

bool Decoder::take(const Record& record, const Sampler::Sink& sink) {
  if (record.type == record_type::report_lost) report_lost_ = true;
  if (record.type == record_type::buffer_lost) buffer_lost_ = true;
  if (record.type != record_type::report) return true;
  if (record.payload.size() != format_.size) return false;
  take_report(record.payload, sink);
  return true;
}

void Decoder::take_report(Bytes report, const Sampler::Sink& sink) {
  ReportHeader header = read_header(generation_, report);
  if (!header.has_context_field && !buffer_lost_) header.context = previous_header_.context;
  const uint64_t time = extend(header.timestamp);
  if (!has_previous_) phase_ = low_bits(time, shift_);
  if (has_previous_) {
    const auto ticks = [this](uint64_t report_time) { return (report_time - phase_) >> shift_; };
    Sample sample{.start = ticks(previous_time_), .end = ticks(time), .lost = buffer_lost_};
    if (!sample.lost) fill(sample, report, header);
    sink(sample);
  }
  std::memcpy(previous_.data(), report.data(), report.size());
  previous_header_ = header;
  previous_time_ = time;
  has_previous_ = true;
  buffer_lost_ = report_lost_ = false;
}

uint64_t Decoder::extend(uint32_t timestamp) const {
  const uint64_t soonest = previous_time_ + static_cast<uint32_t>(timestamp - previous_time_);
  if (!needs_clock() || !reference_) return soonest;
  const uint64_t reference = *reference_ << shift_;
  const int64_t distance = static_cast<int32_t>(timestamp - reference);
  const bool before_zero = distance < 0 && static_cast<uint64_t>(-distance) > reference;
  return before_zero ? soonest : std::max(soonest, reference + distance);
}

void Decoder::fill(Sample& sample, Bytes report, const ReportHeader& header) {
  format_.subtract(previous_, report, deltas_);
  const uint64_t ticks = sample.end - sample.start;
  deltas_[slot::time] = ticks;
  // A report gives the context and the frequencies that hold from then on.
  deltas_[slot::slice_ratio] = previous_header_.slice_ratio * ticks;
  deltas_[slot::unslice_ratio] = previous_header_.unslice_ratio * ticks;
  deltas_[slot::timer_reports] = header.timer;
  deltas_[slot::switch_reports] = header.context_switch;
  deltas_[slot::trigger_reports] = header.trigger;
  uint64_t* raw = raws_.data();
  for (const uint8_t which : slots_) *raw++ = deltas_[which];
  sample.raws = raws_;
  sample.context = previous_header_.context;
  sample.interrupted = report_lost_;
}

}  // namespace drawmeter::perf::intel
