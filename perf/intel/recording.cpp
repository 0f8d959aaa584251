#include "perf/intel/recording.h"

#include <utility>

#include "perf/intel/report.h"

namespace drawmeter::perf::intel {
namespace {

// The two formats differ in where their own types of record begin, and in the reports' numbers.
constexpr uint32_t first_i915_type = 65536, first_xe_type = 4;
enum OwnType : uint32_t { version_type, device_type, topology_type, clocks_type };

struct VersionRecord {
  uint32_t version, pad;
};

struct DeviceRecord {
  uint64_t report_hz;
  uint32_t pci_id, revision, min_hz, max_hz, engine_class, engine_instance, format;
  char set_name[256];
  char uuid[40];
  uint32_t pad;
};
static_assert(sizeof(DeviceRecord) == 336);

struct ClocksRecord {
  uint64_t cpu_ns, ticks;
};

template <class Payload>
Bytes bytes_of(const Payload& payload) {
  return std::as_bytes(std::span(&payload, 1));
}

bool is_from_stream(const Record& record) {
  return record.type >= record_type::report && record.type <= record_type::buffer_lost;
}

}  // namespace

RecordingWriter::RecordingWriter(const RecordingHeader& header, Output output)
    : output_(std::move(output)) {
  const Chip& chip = header.chip;
  const ReportFormat& format = format_of(chip.generation());
  first_own_type_ = format.i915_id != 0 ? first_i915_type : first_xe_type;
  DeviceRecord device{.report_hz = chip.report_hz(),
                      .pci_id = chip.pci_id,
                      .revision = chip.revision,
                      .min_hz = static_cast<uint32_t>(chip.min_hz),
                      .max_hz = static_cast<uint32_t>(chip.max_hz),
                      .format = format.i915_id != 0 ? format.i915_id : format.xe_recording_id};
  header.set_name.copy(device.set_name, sizeof device.set_name - 1);
  header.uuid.copy(device.uuid, sizeof device.uuid - 1);
  std::vector<std::byte> topology = chip.topology.blob();
  topology.resize((topology.size() + 7) / 8 * 8);

  add({first_own_type_ + version_type, bytes_of(VersionRecord{1, 0})});
  add({first_own_type_ + device_type, bytes_of(device)});
  add({first_own_type_ + topology_type, topology});
}

void RecordingWriter::add_clocks(SampleClock::Origin clocks) {
  add({first_own_type_ + clocks_type, bytes_of(ClocksRecord{clocks.cpu_ns, clocks.ticks})});
}

void RecordingWriter::add(const Record& record) {
  const auto size = static_cast<uint16_t>(sizeof(RecordHeader) + record.payload.size());
  output_(bytes_of(RecordHeader{record.type, 0, size}));
  if (!record.payload.empty()) output_(record.payload);
}

// The buffer holds the largest record twice.
RecordingReader::RecordingReader(Input input) : input_(std::move(input)), buffer_(1 << 17) {}

Result<RecordingReader> RecordingReader::open(Input input) {
  RecordingReader reader(std::move(input));
  if (const Result<void> read = reader.read_header(); !read) return read.error();
  return reader;
}

Result<void> RecordingReader::read_header() {
  const Result<std::optional<Record>> first = peek();
  const Record version = first ? first->value_or(Record()) : Record();
  if ((version.type != first_i915_type && version.type != first_xe_type) ||
      version.payload.size() != sizeof(VersionRecord) || field<uint32_t>(version.payload, 0) != 1) {
    return Error{"it is not a version 1 i915-perf or xe-perf recording",
                 "make one with `drawmeter sample --record`"};
  }
  first_own_type_ = version.type;
  for (;;) {
    const Result<std::optional<Record>> peeked = peek();
    if (!peeked) return peeked.error();
    if (!*peeked || is_from_stream(**peeked)) break;
    const Record& record = **peeked;
    if (record.type == first_own_type_ + device_type) {
      if (Result<void> taken = take_device(record.payload); !taken) return taken;
    } else if (record.type == first_own_type_ + topology_type) {
      header_.chip.topology = Topology::from_blob(record.payload).value_or(Topology());
    }
    consume(record);
  }
  if (header_.chip.timestamp_hz == 0)
    return error_at_offset("the description of the GPU is missing");
  if (header_.chip.topology.subslices.empty())
    return error_at_offset("the topology is missing or corrupt");
  return {};
}

Result<void> RecordingReader::take_device(Bytes payload) {
  if (payload.size() < sizeof(DeviceRecord))
    return error_at_offset("the description of the GPU is short");
  const auto device = field<DeviceRecord>(payload, 0);
  const Result<Platform> platform =
      platform_of(device.pci_id, first_own_type_ != first_i915_type &&
                                     device.format == format_of(Generation::xe2).xe_recording_id);
  if (!platform) return platform.error();
  const ReportFormat& format = format_of(platform->generation);
  const uint32_t id = first_own_type_ == first_i915_type ? format.i915_id : format.xe_recording_id;
  if (device.format != id || id == 0) {
    return Error{"its reports have format " + std::to_string(device.format) +
                     ", which is not that of the render engine of " + std::string(platform->name),
                 "record the render engine"};
  }
  if (device.report_hz < 1'000'000 || device.report_hz > 10'000'000'000) {
    return error_at_offset("the clock's frequency is corrupt");
  }
  Chip& chip = header_.chip;
  chip.pci_id = device.pci_id;
  chip.revision = device.revision;
  chip.platform = *platform;
  // A recording has only the reports' frequency. On 12.5 that is twice the command streamer's.
  chip.report_shift = platform->generation == Generation::gen12_5 ? 1 : 0;
  chip.timestamp_hz = device.report_hz >> chip.report_shift;
  chip.min_hz = device.min_hz;
  chip.max_hz = device.max_hz;
  header_.set_name.assign(device.set_name, strnlen(device.set_name, sizeof device.set_name));
  header_.uuid.assign(device.uuid, strnlen(device.uuid, sizeof device.uuid));
  return {};
}

Result<std::optional<Record>> RecordingReader::next() {
  for (;;) {
    Result<std::optional<Record>> peeked = peek();
    if (!peeked || !*peeked) return peeked;
    const Record& record = **peeked;
    if (record.type == record_type::report &&
        record.payload.size() != format_of(header_.chip.generation()).size) {
      return error_at_offset("a report has the wrong size");
    }
    consume(record);
    if (is_from_stream(record)) return peeked;
  }
}

Result<std::optional<Record>> RecordingReader::peek() {
  for (;;) {
    RecordParser parser(Bytes(buffer_).subspan(begin_, end_ - begin_));
    if (std::optional<Record> record = parser.next()) return record;
    if (parser.corrupt()) return error_at_offset("a record is corrupt");
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    const Result<size_t> size = input_(std::span(buffer_).subspan(end_));
    if (!size) return error_at_offset(size.error().reason);
    if (*size == 0 && end_ > 0) return error_at_offset("the last record is cut short");
    if (*size == 0) return std::optional<Record>();
    end_ += *size;
  }
}

void RecordingReader::consume(const Record& record) {
  if (record.type == first_own_type_ + clocks_type &&
      record.payload.size() >= sizeof(ClocksRecord)) {
    const auto clocks = field<ClocksRecord>(record.payload, 0);
    clocks_ = {clocks.ticks, clocks.cpu_ns};
  }
  begin_ += sizeof(RecordHeader) + record.payload.size();
  offset_ += sizeof(RecordHeader) + record.payload.size();
}

Error RecordingReader::error_at_offset(const std::string& what) const {
  return {"at byte " + std::to_string(offset_) + ", " + what,
          "record again, and end the recorder with Ctrl-C"};
}

}  // namespace drawmeter::perf::intel
