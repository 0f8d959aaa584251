// Records: the framing of i915's stream, and of recordings.
#pragma once

#include <functional>
#include <optional>

#include "perf/intel/bytes.h"

namespace drawmeter::perf::intel {

// What a stream delivers. Recordings have further types.
namespace record_type {
enum : uint32_t { report = 1, report_lost = 2, buffer_lost = 3 };
}

struct RecordHeader {
  uint32_t type;
  uint16_t pad;
  uint16_t size;  // With this header.
};

struct Record {
  uint32_t type = 0;
  Bytes payload;
};

using RecordSink = std::function<void(const Record&)>;

// Takes whole records from the front of some bytes.
class RecordParser {
 public:
  explicit RecordParser(Bytes bytes) : rest_(bytes) {}

  // Nothing at the end, at a part of a record, and at a corrupt one.
  std::optional<Record> next() {
    if (rest_.size() < sizeof(RecordHeader) || corrupt()) return std::nullopt;
    const auto header = field<RecordHeader>(rest_, 0);
    if (header.size > rest_.size()) return std::nullopt;
    const Record record{header.type, rest_.first(header.size).subspan(sizeof header)};
    rest_ = rest_.subspan(header.size);
    return record;
  }

  Bytes rest() const { return rest_; }
  bool corrupt() const {
    return rest_.size() >= sizeof(RecordHeader) &&
           field<RecordHeader>(rest_, 0).size < sizeof(RecordHeader);
  }

 private:
  Bytes rest_;
};

}  // namespace drawmeter::perf::intel
