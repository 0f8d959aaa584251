#include "perf/intel/chip.h"

#include <algorithm>
#include <cstdio>
#include <initializer_list>

namespace drawmeter::perf::intel {
namespace {

struct Family {
  uint16_t id, mask;
  Platform platform;
};

// The first match counts.
constexpr Family families[] = {
    {0x0a84, 0xffff, {"BXT", Generation::gen9, 6}},
    {0x1a84, 0xfffe, {"BXT", Generation::gen9, 6}},
    {0x5a84, 0xfffe, {"BXT", Generation::gen9, 6}},
    {0x0400, 0xffc0, {"HSW", Generation::haswell, 7}},
    {0x0a00, 0xffc0, {"HSW", Generation::haswell, 7}},
    {0x0c00, 0xfec0, {"HSW", Generation::haswell, 7}},
    {0x1600, 0xff00, {"BDW", Generation::gen8, 7}},
    {0x2200, 0xff00, {"CHV", Generation::gen8, 7}},
    {0x1900, 0xff00, {"SKL", Generation::gen9, 7}},
    {0x5900, 0xff00, {"KBL", Generation::gen9, 7}},
    {0x87c0, 0xffff, {"KBL", Generation::gen9, 7}},
    {0x8700, 0xff00, {"CFL", Generation::gen9, 7}},
    {0x3e00, 0xff00, {"CFL", Generation::gen9, 7}},
    {0x9b00, 0xff00, {"CFL", Generation::gen9, 7}},
    {0x3100, 0xff00, {"GLK", Generation::gen9, 6}},
    {0x8a00, 0xff00, {"ICL", Generation::gen11, 7}},
    {0x4500, 0xff00, {"EHL", Generation::gen11, 7}},
    {0x4e00, 0xff00, {"EHL", Generation::gen11, 7}},
    {0x9a00, 0xff00, {"TGL", Generation::gen12, 7}},
    {0x4c00, 0xff00, {"RKL", Generation::gen12, 7}},
    {0x4900, 0xff00, {"DG1", Generation::gen12, 7}},
    {0x4600, 0xff00, {"ADL", Generation::gen12, 7}},
    {0xa700, 0xff00, {"ADL", Generation::gen12, 7}},
    {0x5600, 0xff00, {"ACM", Generation::gen12_5, 8}},
    {0x7d00, 0xff00, {"MTL", Generation::gen12_5, 8}},
    {0xb640, 0xffff, {"MTL", Generation::gen12_5, 8}},
    {0x6400, 0xff00, {"LNL", Generation::xe2, 8}},
    {0xe200, 0xff00, {"BMG", Generation::xe2, 8}},
    {0xb000, 0xff00, {"PTL", Generation::xe2, 0, true}},
    {0xfd00, 0xff00, {"PTL", Generation::xe2, 0, true}},
};

bool is_among(uint32_t pci_id, std::initializer_list<uint32_t> ids) {
  return std::find(ids.begin(), ids.end(), pci_id) != ids.end();
}

// Alchemist's files go by the die, of which a model may use only half.
uint32_t alchemist_level(uint32_t id) {
  if (is_among(id, {0x5696, 0x5697, 0x56a3, 0x56a4, 0x56b2, 0x56b3})) return 2;
  return is_among(id,
                  {0x5690, 0x5691, 0x5692, 0x56a0, 0x56a1, 0x56a2, 0x56be, 0x56bf, 0x56c0, 0x56c2})
             ? 3
             : 1;
}

// Some platforms have a metric file for each size of GPU. 0 for the others.
uint32_t gt_level(const Chip& chip) {
  const std::string_view name = chip.platform.name;
  const uint32_t eus = chip.topology.eu_count();
  if (name == "SKL" || name == "KBL" || name == "CFL") {
    return eus <= 18 ? 1 : std::popcount(chip.topology.slice_mask()) + 1;
  }
  if (name == "TGL") return is_among(chip.pci_id, {0x9a60, 0x9a68, 0x9a70}) ? 1 : 2;
  if (name == "MTL") return eus <= 64 ? 2 : 3;
  return name == "ACM" ? alchemist_level(chip.pci_id) : 0;
}

uint64_t subslice_mask(const Topology& topology, Generation generation) {
  const uint32_t bits_per_slice = generation < Generation::gen11 ? 3 : 8;
  uint64_t mask = 0;
  for (const Topology::Subslice& subslice : topology.subslices) {
    const uint32_t bit = subslice.slice * bits_per_slice + subslice.index;
    if (bit < 64) mask |= uint64_t{1} << bit;
  }
  return mask;
}

void add_presence(const Chip& chip, const std::optional<Topology>& built, Variables& variables) {
  constexpr uint32_t slices = 8, cores_per_slice = 8;
  const auto set = [&](uint32_t slice, uint32_t core, std::optional<uint64_t> present) {
    const std::string name = "GtSlice" + std::to_string(slice);
    variables[name] = variables[name + "XeCore" + std::to_string(core)] = present;
  };
  const auto core = [&](uint32_t number) -> auto& {
    return variables["GtXeCore" + std::to_string(number)];
  };
  for (uint32_t n = 0; n < slices * cores_per_slice; ++n) {
    set(n / cores_per_slice, n % cores_per_slice, built ? std::optional(0) : std::nullopt);
    core(n) = 0;
  }
  // A recording may have the slices apart already. Then its largest shows their size.
  uint32_t width = chip.platform.has_varying_slices ? 0 : 4;
  for (const Topology::Subslice& subslice : chip.topology.subslices)
    width = std::max(width, subslice.index + 1);
  for (const Topology::Subslice& subslice : chip.topology.subslices)
    core(subslice.slice * width + subslice.index) = 1;
  if (!built) return;
  for (const Topology::Subslice& subslice : built->subslices)
    set(subslice.slice, subslice.index, 1);
}

}  // namespace

Result<Platform> platform_of(uint32_t pci_id, bool has_xe2_reports) {
  for (const Family& family : families) {
    if (pci_id <= 0xffff && (pci_id & family.mask) == family.id) return family.platform;
  }
  if (has_xe2_reports) return Platform{unlisted_platform, Generation::xe2, 0, true};
  char id[16];
  std::snprintf(id, sizeof id, "0x%04x", pci_id);
  return Error{std::string("unknown Intel GPU ") + id,
               "Haswell to Panther Lake are known; for others try counters=khr or counters=gl"};
}

// From 12.5 on the kernel puts all subslices in one slice.
std::optional<Topology> Chip::as_built() const {
  if (generation() < Generation::gen12_5 || topology.slice_mask() != 1) return topology;
  const uint32_t cores = platform.has_varying_slices ? cores_per_slice.value_or(0) : 4;
  if (cores == 0) return std::nullopt;
  Topology built = topology;
  for (Topology::Subslice& subslice : built.subslices) {
    subslice = {subslice.index / cores, subslice.index % cores, subslice.eus};
  }
  return built;
}

std::vector<std::string> Chip::chipsets() const {
  const uint32_t level = gt_level(*this);
  const std::string own =
      std::string(platform.name) + (level == 0 ? "" : "GT" + std::to_string(level));
  // Mesa has files for Arrow Lake, where IGT uses those of Meteor Lake.
  if (!is_among(pci_id, {0x7d41, 0x7d51, 0x7d67, 0x7dd1, 0xb640})) return {own};
  return {"ARLGT" + std::to_string(level - 1), own};
}

Variables Chip::variables() const {
  Variables variables;
  const auto define = [&](std::initializer_list<const char*> names, std::optional<uint64_t> value) {
    for (const char* name : names) variables[name] = value;
  };
  const auto if_known = [](uint64_t value) { return value ? std::optional(value) : std::nullopt; };
  const std::optional<Topology> sliced = as_built();
  const Topology& built = sliced ? *sliced : topology;
  const auto if_sliced = [&](uint64_t value) {
    return sliced ? std::optional(value) : std::nullopt;
  };
  define({"GpuTimestampFrequency"}, timestamp_hz);
  define({"GpuMinFrequency"}, if_known(min_hz));
  define({"GpuMaxFrequency"}, if_known(max_hz));
  define({"SkuRevisionId"}, revision);
  define({"QueryMode"}, 0);
  define({"EuCoresTotalCount", "VectorEngineTotalCount"}, built.eu_count());
  define({"EuSlicesTotalCount", "SliceTotalCount", "SqidiTotalCount"},
         if_sliced(std::popcount(built.slice_mask())));
  define({"EuSubslicesTotalCount", "EuDualSubslicesTotalCount", "XeCoreTotalCount"},
         built.subslices.size());
  define({"EuThreadsCount", "VectorEngineThreadsCount"},
         if_known(threads_per_eu.value_or(platform.threads_per_eu)));
  define({"SliceMask"}, if_sliced(built.slice_mask()));
  define({"SubsliceMask", "DualSubsliceMask", "XeCoreMask"},
         if_sliced(subslice_mask(built, generation())));
  define({"ComputeEngineTotalCount"}, compute_engines);
  define({"CopyEngineTotalCount"}, copy_engines);
  define({"L3BankTotalCount", "L3BankMaxCount"}, l3_banks);
  define({"L3NodeTotalCount"}, if_known(l3_banks.value_or(0) / 4));
  define({"GeometryPipeTotalCount"}, geometry_pipes);
  define({"ColorPipeTotalCount", "DepthPipeTotalCount"}, pixel_pipes);
  if (generation() >= Generation::gen12_5) add_presence(*this, sliced, variables);
  return variables;
}

}  // namespace drawmeter::perf::intel
