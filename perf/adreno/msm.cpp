#include "perf/adreno/msm.h"

#include <cerrno>
#include <cmath>

#include "base/os/posix/drm.h"
#include "perf/adreno/msm_uapi.h"

namespace drawmeter::perf::adreno {
namespace {

constexpr int first_render_node = 128;
constexpr int render_nodes = 64;

enum class Sysprof : uint8_t { off = 0, keep_awake = 2 };

Result<int> write_sysprof(const os::File& node, Sysprof level) {
  uapi::Param request{.param = uapi::param_sysprof, .value = static_cast<uint64_t>(level)};
  return node.ioctl(uapi::set_param, &request);
}

}  // namespace

Result<std::shared_ptr<Msm>> Msm::find() {
  Result<std::shared_ptr<Msm>> not_found = nullptr;
  for (int minor = first_render_node; minor < first_render_node + render_nodes; ++minor) {
    const std::string path = "/dev/dri/renderD" + std::to_string(minor);
    Result<os::File> node = os::File::open(path, os::File::reading | os::File::writing);
    if (!node && is_permission_error(node.error())) {
      not_found = cannot("open " + path, node.error(), "join the group `render`, and log in again");
    }
    if (!node || os::drm_driver_name(*node) != "msm") continue;
    auto msm = std::make_shared<Msm>(std::move(*node));
    const std::optional<uint64_t> chip_id = msm->param(MSM_PARAM_CHIP_ID);
    if (!chip_id) continue;  // It drives only a display.
    const Result<Chip> chip = identify_chip(msm->param(MSM_PARAM_GPU_ID).value_or(0), *chip_id);
    if (!chip) return chip.error();
    const uint64_t max_hz = msm->param(MSM_PARAM_MAX_FREQ).value_or(0);
    msm->hardware_ = {*chip, max_hz != 0 ? static_cast<double>(max_hz) : std::nan("")};
    return msm;
  }
  return not_found;
}

Msm::~Msm() {
  // Closing would do it too, but not while a forked child shares the file.
  if (profiling_) static_cast<void>(write_sysprof(node_, Sysprof::off));
}

std::optional<uint64_t> Msm::param(uint32_t name) const {
  uapi::Param request{.param = name};
  if (!node_.ioctl(uapi::get_param, &request)) return std::nullopt;
  return request.value;
}

Result<bool> Msm::keep_awake() {
  const Result<int> written = write_sysprof(node_, Sysprof::keep_awake);
  if (written) profiling_ = true;
  if (written || written.error().code == EINVAL) return static_cast<bool>(written);
  return cannot("keep the counters across processes (SYSPROF)", written.error(),
                "run as root, or with CAP_SYS_ADMIN");
}

}  // namespace drawmeter::perf::adreno
