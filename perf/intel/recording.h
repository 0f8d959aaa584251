// Recordings of a stream, in the formats of IGT's i915-perf-recorder and xe-perf-recorder.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "perf/intel/chip.h"
#include "perf/intel/records.h"
#include "perf/sampler.h"

namespace drawmeter::perf::intel {

// What a recording says of itself before its first report.
struct RecordingHeader {
  Chip chip;
  std::string set_name;
  std::string uuid;
};

// Writes i915's format, or xe's for a GPU whose reports have no number in that one.
class RecordingWriter {
 public:
  using Output = std::function<void(Bytes bytes)>;

  RecordingWriter(const RecordingHeader& header, Output output);

  // IGT's reader needs one of these before the first report and one after the last.
  void add_clocks(SampleClock::Origin clocks);
  void add(const Record& record);

 private:
  Output output_;
  uint32_t first_own_type_;
};

// Reads either format, from start to end and in constant memory.
class RecordingReader {
 public:
  // Fills the front of the buffer, and returns how much of it: 0 at the end.
  using Input = std::function<Result<size_t>(std::span<std::byte> buffer)>;

  static Result<RecordingReader> open(Input input);

  const RecordingHeader& header() const { return header_; }
  // The last reading of both clocks so far.
  const std::optional<SampleClock::Origin>& clocks() const { return clocks_; }

  // The next of the stream's records, which holds until the next call. Nothing at the end.
  Result<std::optional<Record>> next();

 private:
  explicit RecordingReader(Input input);

  Result<void> read_header();
  Result<void> take_device(Bytes payload);
  Result<std::optional<Record>> peek();
  void consume(const Record& record);
  Error error_at_offset(const std::string& what) const;

  Input input_;
  std::vector<std::byte> buffer_;
  size_t begin_ = 0;
  size_t end_ = 0;
  uint64_t offset_ = 0;  // Of begin_, in the file.
  uint32_t first_own_type_ = 0;
  RecordingHeader header_;
  std::optional<SampleClock::Origin> clocks_;
};

}  // namespace drawmeter::perf::intel
