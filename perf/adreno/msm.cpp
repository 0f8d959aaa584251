#include "perf/adreno/msm.h"

#include <fcntl.h>

#include <cerrno>
#include <cmath>

#include "perf/adreno/msm_uapi.h"
#include "perf/drm.h"

namespace drawmeter::perf::adreno {
namespace {

constexpr int first_render_node = 128;
constexpr int render_nodes = 64;

int write_sysprof(const Descriptor& node, Sysprof level) {
  uapi::Param request{.param = uapi::param_sysprof, .value = static_cast<uint64_t>(level)};
  return node.ioctl(uapi::set_param, &request);
}

}  // namespace

Result<std::shared_ptr<Msm>> Msm::find() {
  std::optional<Error> refusal;
  for (int minor = first_render_node; minor < first_render_node + render_nodes; ++minor) {
    const std::string path = "/dev/dri/renderD" + std::to_string(minor);
    Descriptor node(path, O_RDWR);
    if (!node && is_refusal(errno)) {
      refusal = {cannot("open " + path, EACCES), "join the group `render`, and log in again"};
    }
    if (!node || driver_name(node) != "msm") continue;
    auto msm = std::make_shared<Msm>(std::move(node));
    const std::optional<uint64_t> chip_id = msm->param(MSM_PARAM_CHIP_ID);
    if (!chip_id) continue;  // It drives only a display.
    const Result<Chip> chip = identify_chip(msm->param(MSM_PARAM_GPU_ID).value_or(0), *chip_id);
    if (!chip) return chip.error();
    const uint64_t max_hz = msm->param(MSM_PARAM_MAX_FREQ).value_or(0);
    msm->hardware_ = {*chip, max_hz != 0 ? static_cast<double>(max_hz) : std::nan("")};
    return msm;
  }
  if (refusal) return *refusal;
  return std::shared_ptr<Msm>();
}

Msm::~Msm() {
  // Closing would do it too, but not while a forked child shares the file.
  if (profiling_) write_sysprof(node_, Sysprof::off);
}

std::optional<uint64_t> Msm::param(uint32_t name) const {
  uapi::Param request{.param = name};
  if (node_.ioctl(uapi::get_param, &request) < 0) return std::nullopt;
  return request.value;
}

Result<bool> Msm::set_sysprof(Sysprof level) {
  const int result = write_sysprof(node_, level);
  if (result == -EINVAL) return false;
  if (result < 0) {
    return Error{cannot("keep the counters across processes (SYSPROF)", -result),
                 "run as root, or with CAP_SYS_ADMIN"};
  }
  profiling_ = true;
  return true;
}

}  // namespace drawmeter::perf::adreno
