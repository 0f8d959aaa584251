// The xe kernel driver.
#include <fcntl.h>

#include <algorithm>
#include <bitset>
#include <cerrno>
#include <ctime>

#include "perf/intel/kernel.h"
#include "perf/intel/report.h"
#include "perf/intel/xe_uapi.h"

namespace drawmeter::perf::intel {
namespace {

using Bitmap = std::bitset<Topology::max_subslices>;

// 0 beyond the answer's end.
template <class Field>
Field answer_field(Bytes answer, size_t offset) {
  return offset + sizeof(Field) <= answer.size() ? field<Field>(answer, offset) : Field{};
}

Bitmap main_gt_mask(Bytes answer, xe::Mask type) {
  Bitmap bitmap;
  for (size_t at = 0; at + sizeof(xe::MaskHeader) <= answer.size();) {
    const auto header = field<xe::MaskHeader>(answer, at);
    at += sizeof header;
    for (size_t byte = 0; header.gt == 0 && header.type == type && byte < header.size; ++byte) {
      bitmap |= Bitmap(answer_field<uint8_t>(answer, at + byte)) << byte * 8;
    }
    at += header.size;
  }
  return bitmap;
}

Topology topology_from_masks(Bytes answer) {
  const auto either = [&](xe::Mask a, xe::Mask b) {
    return main_gt_mask(answer, a) | main_gt_mask(answer, b);
  };
  const Bitmap subslices = either(xe::Mask::geometry_dss, xe::Mask::compute_dss);
  const uint32_t eus = either(xe::Mask::eus, xe::Mask::simd16_eus).count();
  Topology topology;
  for (uint32_t index = 0; index < subslices.size(); ++index) {
    if (subslices[index]) topology.subslices.push_back({0, index, eus});
  }
  return topology;
}

uint64_t count_engines(Bytes answer, xe::EngineClass type) {
  uint64_t count = 0;
  for (size_t at = xe::engines_at; at + xe::engine_size <= answer.size(); at += xe::engine_size) {
    count += field<xe::Engine>(answer, at).type == type;
  }
  return count;
}

// The table's entries are a key, a length, and so many values, each of 32 bits.
uint64_t table_value(Bytes table, uint32_t key) {
  for (size_t at = 0; at < table.size(); at += 8 + 4ul * answer_field<uint32_t>(table, at + 4)) {
    if (answer_field<uint32_t>(table, at) == key) return answer_field<uint32_t>(table, at + 8);
  }
  return 0;
}

class Xe final : public Kernel {
 public:
  Xe(os::File device, std::string card) : Kernel(std::move(device), std::move(card)) {}

  std::string_view name() const override { return "xe"; }

  std::optional<uint64_t> read_clock() const override {
    xe::EngineCycles cycles{.engine = {xe::EngineClass::render}, .clock = CLOCK_MONOTONIC};
    xe::Query request{
        .id = xe::QueryId::engine_cycles, .size = sizeof cycles, .data = address_of(&cycles)};
    if (!device().ioctl(xe::query_ioctl, &request)) return std::nullopt;
    return cycles.cycles;
  }

  Result<int> add_config(std::string_view uuid, const Registers& registers) override {
    std::vector<Register> all;
    for (const auto& list : registers) all.insert(all.end(), list.begin(), list.end());
    xe::Config config{.register_count = static_cast<uint32_t>(all.size()),
                      .registers = address_of(all.data())};
    uuid.copy(config.uuid, sizeof config.uuid);
    return observe(xe::Operation::add_config, &config);
  }

  void remove_config(uint64_t id) override {
    static_cast<void>(observe(xe::Operation::remove_config, &id));
  }

  Result<os::File> open_stream(uint64_t config, uint32_t exponent) override {
    xe::Property chain[] = {
        {.id = xe::PropertyId::unit, .value = 0},
        {.id = xe::PropertyId::sample, .value = 1},
        {.id = xe::PropertyId::config, .value = config},
        {.id = xe::PropertyId::format, .value = format_of(chip().generation()).xe_id},
        {.id = xe::PropertyId::exponent, .value = exponent}};
    for (size_t i = 1; i < std::size(chain); ++i) chain[i - 1].next = address_of(&chain[i]);
    const Result<int> stream = observe(xe::Operation::open_stream, chain);
    if (!stream) return stream.error();
    fcntl(*stream, F_SETFD, FD_CLOEXEC);
    fcntl(*stream, F_SETFL, O_NONBLOCK);
    return os::File(*stream);
  }

  std::optional<uint64_t> rate_limit() const override { return std::nullopt; }

  // The stream has bare reports, and signals a loss by failing once.
  Result<void> read_stream(const os::File& stream, std::span<std::byte> buffer,
                           const RecordSink& sink) override {
    const size_t report = format_of(chip().generation()).size;
    const Result<size_t> size = stream.read(buffer.data(), buffer.size() / report * report);
    if (!size) return size.error().code == EIO ? report_loss(stream, sink) : size.error();
    if (*size == 0 || *size % report != 0) return os::system_error(*size == 0 ? EAGAIN : EBADMSG);
    for (size_t at = 0; at < *size; at += report) {
      sink({record_type::report, buffer.subspan(at, report)});
    }
    return {};
  }

 private:
  static Result<void> report_loss(const os::File& stream, const RecordSink& sink) {
    xe::StreamStatus status{};
    const Result<int> asked = stream.ioctl(xe::stream_status_ioctl, &status);
    if (!asked) return asked.error();
    if (status.status & xe::buffer_overflow) sink({record_type::buffer_lost});
    if (status.status & xe::report_lost) sink({record_type::report_lost});
    return {};
  }

  std::optional<Chip> describe() const override {
    const std::vector<std::byte> masks = query(xe::QueryId::topology);
    const auto id = answer_field<uint32_t>(query(xe::QueryId::config), xe::id_and_revision_at);
    const std::vector<std::byte> gts = query(xe::QueryId::gt_list);
    const auto hz = answer_field<uint32_t>(gts, xe::reference_clock_at);
    const auto oa_hz = answer_field<uint64_t>(query(xe::QueryId::oa_units), xe::oa_frequency_at);
    Chip chip{.pci_id = id & 0xffff,
              .revision = id >> 16 & 0xff,
              .topology = topology_from_masks(masks),
              .timestamp_hz = hz,
              .report_shift = shift_between(oa_hz, hz),
              .min_hz = hertz_in("device/tile0/gt0/freq0/min_freq"),
              .max_hz = hertz_in("device/tile0/gt0/freq0/max_freq")};
    if (oa_hz == 0 || chip.topology.eu_count() == 0) return std::nullopt;
    if (answer_field<uint16_t>(gts, xe::major_version_at) >= 20)
      chip.platform.generation = Generation::xe2;
    count_units(masks, chip);
    return chip;
  }

  void count_units(Bytes masks, Chip& chip) const {
    constexpr uint32_t slices_key = 1, pixel_pipes_key = 4, geometry_pipes_key = 63;
    constexpr uint32_t dual_subslices_key = 2, subslices_key = 70, threads_key = 15;
    const auto if_known = [](uint64_t count) {
      return count ? std::optional(count) : std::nullopt;
    };
    const std::vector<std::byte> engines = query(xe::QueryId::engines);
    const std::vector<std::byte> table = query(xe::QueryId::hardware_config);
    const uint64_t slices = table_value(table, slices_key);
    chip.compute_engines = if_known(count_engines(engines, xe::EngineClass::compute));
    chip.copy_engines = if_known(count_engines(engines, xe::EngineClass::copy));
    chip.l3_banks = if_known(main_gt_mask(masks, xe::Mask::l3_banks).count());
    chip.geometry_pipes = if_known(slices * table_value(table, geometry_pipes_key));
    chip.pixel_pipes = if_known(slices * table_value(table, pixel_pipes_key));
    const uint64_t cores =
        std::max(table_value(table, subslices_key), table_value(table, dual_subslices_key));
    if (slices != 0) chip.cores_per_slice = if_known(cores / slices);
    chip.threads_per_eu = if_known(table_value(table, threads_key));
  }

  std::string_view paranoid_sysctl() const override { return "dev.xe.observation_paranoid"; }

  Result<int> observe(xe::Operation operation, const void* argument) const {
    xe::Observation request{.operation = operation, .argument = address_of(argument)};
    return device().ioctl(xe::observation_ioctl, &request);
  }

  // The first call returns the size.
  std::vector<std::byte> query(xe::QueryId id) const {
    xe::Query request{.id = id};
    if (!device().ioctl(xe::query_ioctl, &request) || request.size == 0) return {};
    std::vector<std::byte> answer(request.size);
    request.data = address_of(answer.data());
    if (!device().ioctl(xe::query_ioctl, &request)) return {};
    return answer;
  }
};

}  // namespace

std::unique_ptr<Kernel> make_xe(os::File device, std::string card) {
  return std::make_unique<Xe>(std::move(device), std::move(card));
}

}  // namespace drawmeter::perf::intel
