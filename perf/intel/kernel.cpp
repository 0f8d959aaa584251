#include "perf/intel/kernel.h"

#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <cerrno>

#include "base/os/posix/drm.h"

namespace drawmeter::perf::intel {
namespace {

// The entries of `folder` that begin with `prefix`, each behind `parent`.
std::vector<std::string> entries(const std::string& folder, std::string_view prefix,
                                 const std::string& parent) {
  std::vector<std::string> paths;
  for (const std::string& name : os::names_in(folder).value_or({})) {
    if (name.starts_with(prefix)) paths.push_back(parent + name);
  }
  return paths;
}

// It has an entry for each node of the same GPU.
std::string nodes_folder(DrmNode node) {
  return "/sys/dev/char/" + std::to_string(node.major_number) + ":" +
         std::to_string(node.minor_number) + "/device/drm/";
}

std::string card_folder(const os::File& device) {
  struct stat status {};
  if (fstat(device.descriptor(), &status) != 0) return {};
  const std::string folder = nodes_folder({major(status.st_rdev), minor(status.st_rdev)});
  const std::vector<std::string> cards = entries(folder, "card", folder);
  return cards.empty() ? "" : cards.front();
}

}  // namespace

Result<std::unique_ptr<Kernel>> Kernel::open(const GpuIdentity& gpu) {
  Error error{gpu.name.empty() ? "there is no Intel GPU on the i915 or xe kernel driver"
                               : gpu.name + " is not an Intel GPU on the i915 or xe kernel driver",
              "`drawmeter counters` lists what this machine offers"};
  if (gpu.vendor_id != 0 && gpu.vendor_id != intel_vendor) return error;
  const std::string nodes = "/dev/dri/";
  for (const std::string& path :
       entries(gpu.node ? nodes_folder(*gpu.node) : nodes, "renderD", nodes)) {
    Result<std::unique_ptr<Kernel>> kernel = open_node(path);
    if (!kernel) error = kernel.error();
    if (!kernel || !*kernel) continue;
    if (gpu.node || gpu.device_id == 0 || gpu.device_id == (*kernel)->chip().pci_id) return kernel;
  }
  return error;
}

// Null for another maker's GPU.
Result<std::unique_ptr<Kernel>> Kernel::open_node(const std::string& path) {
  Result<os::File> device = os::File::open(path, os::File::reading | os::File::writing);
  if (!device) {
    return device.error().during("cannot open " + path,
                                 "join the group that owns it, usually `render`");
  }
  const std::string driver = os::drm_driver_name(*device);
  if (driver != "i915" && driver != "xe") return nullptr;
  std::string card = card_folder(*device);
  std::unique_ptr<Kernel> kernel =
      (driver == "xe" ? make_xe : make_i915)(std::move(*device), std::move(card));
  std::optional<Chip> chip = kernel->describe();
  if (!chip || chip->timestamp_hz == 0) {
    return Error{"the " + driver + " driver does not report the GPU's topology, clocks or OA unit",
                 "i915 needs Linux 4.17 and Haswell or later, and xe needs Linux 6.11"};
  }
  const Result<Platform> platform =
      platform_of(chip->pci_id, chip->generation() == Generation::xe2);
  if (!platform) return platform.error();
  chip->platform = *platform;
  kernel->chip_ = std::move(*chip);
  return kernel;
}

std::optional<uint64_t> Kernel::find_config(std::string_view uuid) const {
  return os::read_number(card_ + "/metrics/" + std::string(uuid) + "/id");
}

Result<int> Kernel::replace_config(std::string_view uuid, const Registers& registers) {
  if (const std::optional<uint64_t> stale = find_config(uuid)) remove_config(*stale);
  return add_config(uuid, registers);
}

Result<void> Kernel::try_stream(uint64_t config) {
  constexpr uint32_t slow_exponent = 20;
  const Result<os::File> stream = open_stream(config, slow_exponent);
  return stream ? Result<void>() : stream.error();
}

uint64_t Kernel::hertz_in(const std::string& file) const {
  return os::read_number(card_ + "/" + file).value_or(0) * 1'000'000;
}

Error Kernel::explain(const Error& error, const std::string& action) const {
  constexpr int not_supported = 524;  // The kernel's own ENOTSUPP.
  if (error.code == EACCES || error.code == EPERM) {
    return {"permission denied", "run `sudo sysctl " + std::string(paranoid_sysctl()) +
                                     "=0`, or grant CAP_PERFMON with setpriv"};
  }
  if (error.code == EBUSY) {
    return {"the GPU's OA unit is busy",
            "it has one user at a time: stop other profilers, and the program's own counter "
            "queries"};
  }
  if (error.code == ENODEV || error.code == not_supported) {
    return {"the kernel offers no OA unit on this GPU", "virtual GPUs have none"};
  }
  const char* remedy = "check that the metric file is this GPU's, or try a newer kernel";
  return error.during("cannot " + action, error.code == EINVAL ? remedy : "");
}

}  // namespace drawmeter::perf::intel
