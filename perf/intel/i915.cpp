// The i915 kernel driver.
#include <i915_drm.h>

#include <cerrno>
#include <cstddef>

#include "base/os/posix/drm.h"
#include "perf/intel/kernel.h"
#include "perf/intel/report.h"

namespace drawmeter::perf::intel {
namespace {

class I915 final : public Kernel {
 public:
  I915(os::File device, std::string card) : Kernel(std::move(device), std::move(card)) {}

  std::string_view name() const override { return "i915"; }

  std::optional<uint64_t> read_clock() const override {
    constexpr uint64_t render_timestamp = 0x2358;
    drm_i915_reg_read request{.offset = render_timestamp | I915_REG_READ_8B_WA};
    if (!device().ioctl(DRM_IOCTL_I915_REG_READ, &request)) return std::nullopt;
    return request.val;
  }

  Result<int> add_config(std::string_view uuid, const Registers& registers) override {
    const auto& [mux, boolean, flex] = registers;
    drm_i915_perf_oa_config config{.n_mux_regs = static_cast<uint32_t>(mux.size()),
                                   .n_boolean_regs = static_cast<uint32_t>(boolean.size()),
                                   .n_flex_regs = static_cast<uint32_t>(flex.size()),
                                   .mux_regs_ptr = address_of(mux.data()),
                                   .boolean_regs_ptr = address_of(boolean.data()),
                                   .flex_regs_ptr = address_of(flex.data())};
    uuid.copy(config.uuid, sizeof config.uuid);
    return device().ioctl(DRM_IOCTL_I915_PERF_ADD_CONFIG, &config);
  }

  void remove_config(uint64_t id) override {
    static_cast<void>(device().ioctl(DRM_IOCTL_I915_PERF_REMOVE_CONFIG, &id));
  }

  // The header has the answer at `data`, but Linux on a 64-bit CPU puts it after that's padding.
  bool suits_old_mesa(uint64_t config) const override {
    std::array<uint64_t, 32> words = {config};
    drm_i915_query_item item{.query_id = DRM_I915_QUERY_PERF_CONFIG,
                             .length = sizeof words,
                             .flags = DRM_I915_QUERY_PERF_CONFIG_DATA_FOR_ID,
                             .data_ptr = address_of(words.data())};
    drm_i915_query request{.num_items = 1, .items_ptr = address_of(&item)};
    return device().ioctl(DRM_IOCTL_I915_QUERY, &request) &&
           field<char>(std::as_bytes(std::span(words)),
                       offsetof(drm_i915_query_perf_config, data)) != 0;
  }

  Result<os::File> open_stream(uint64_t config, uint32_t exponent) override {
    std::vector<std::array<uint64_t, 2>> properties = {
        {DRM_I915_PERF_PROP_SAMPLE_OA, 1},
        {DRM_I915_PERF_PROP_OA_METRICS_SET, config},
        {DRM_I915_PERF_PROP_OA_FORMAT, format_of(chip().generation()).i915_id},
        {DRM_I915_PERF_PROP_OA_EXPONENT, exponent}};
    // Without it, gen11 runs on half its subslices for as long as the stream is open.
    drm_i915_gem_context_param_sseu sseu{};
    if (read_sseu(sseu)) properties.push_back({DRM_I915_PERF_PROP_GLOBAL_SSEU, address_of(&sseu)});
    drm_i915_perf_open_param request{
        .flags = I915_PERF_FLAG_FD_CLOEXEC | I915_PERF_FLAG_FD_NONBLOCK,
        .num_properties = static_cast<uint32_t>(properties.size()),
        .properties_ptr = address_of(properties.data())};
    const Result<int> stream = device().ioctl(DRM_IOCTL_I915_PERF_OPEN, &request);
    return stream ? Result<os::File>(os::File(*stream)) : stream.error();
  }

  void warn_of_slowdown(std::vector<Error>& notices) const override {
    drm_i915_gem_context_param_sseu sseu{};
    if (chip().generation() != Generation::gen11 || read_sseu(sseu)) return;
    notices.push_back({"this kernel runs the GPU on half its subslices while counters are read",
                       "take times from a run without them, or use a newer kernel"});
  }

  std::optional<uint64_t> rate_limit() const override {
    return os::read_number("/proc/sys/dev/i915/oa_max_sample_rate");
  }

  Result<void> read_stream(const os::File& stream, std::span<std::byte> buffer,
                           const RecordSink& sink) override {
    const Result<size_t> size = stream.read(buffer.data(), buffer.size());
    if (!size || *size == 0) return size ? os::system_error(EAGAIN) : size.error();
    RecordParser parser(buffer.first(*size));
    while (const std::optional<Record> record = parser.next()) sink(*record);
    return parser.rest().empty() ? Result<void>() : os::system_error(EBADMSG);
  }

 private:
  std::optional<Chip> describe() const override {
    constexpr int oa_timestamp_frequency = 57;  // Newer than some libdrm.
    std::optional<Topology> topology = Topology::from_blob(query(DRM_I915_QUERY_TOPOLOGY_INFO));
    if (!topology) return std::nullopt;
    const uint32_t timestamp_hz = parameter(I915_PARAM_CS_TIMESTAMP_FREQUENCY);
    return Chip{.pci_id = parameter(I915_PARAM_CHIPSET_ID),
                .revision = parameter(I915_PARAM_REVISION),
                .topology = std::move(*topology),
                .timestamp_hz = timestamp_hz,
                .report_shift = shift_between(parameter(oa_timestamp_frequency), timestamp_hz),
                .min_hz = frequency("min"),
                .max_hz = frequency("max")};
  }

  std::string_view paranoid_sysctl() const override { return "dev.i915.perf_stream_paranoid"; }

  uint64_t frequency(const std::string& which) const {
    const uint64_t of_tile = hertz_in("gt/gt0/rps_" + which + "_freq_mhz");
    return of_tile != 0 ? of_tile : hertz_in("gt_" + which + "_freq_mhz");
  }

  // 0 if the kernel does not know it.
  uint32_t parameter(int which) const {
    int value = 0;
    drm_i915_getparam request{which, &value};
    return device().ioctl(DRM_IOCTL_I915_GETPARAM, &request) ? value : 0;
  }

  // The first call returns the size.
  std::vector<std::byte> query(uint64_t id) const {
    drm_i915_query_item item{.query_id = id};
    drm_i915_query request{.num_items = 1, .items_ptr = address_of(&item)};
    const auto ask = [&] {
      return device().ioctl(DRM_IOCTL_I915_QUERY, &request) && item.length > 0;
    };
    if (!ask()) return {};
    std::vector<std::byte> answer(item.length);
    item.data_ptr = address_of(answer.data());
    if (!ask()) return {};
    return answer;
  }

  bool read_sseu(drm_i915_gem_context_param_sseu& sseu) const {
    drm_i915_gem_context_param request{
        .size = sizeof sseu, .param = I915_CONTEXT_PARAM_SSEU, .value = address_of(&sseu)};
    return chip().generation() == Generation::gen11 && parameter(I915_PARAM_PERF_REVISION) >= 4 &&
           device().ioctl(DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM, &request);
  }
};

}  // namespace

std::unique_ptr<Kernel> make_i915(os::File device, std::string card) {
  return std::make_unique<I915>(std::move(device), std::move(card));
}

}  // namespace drawmeter::perf::intel
