#include "perf/adreno/device_tree.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/os/posix/drm.h"

namespace drawmeter::perf::adreno {
namespace {

// The folders from the root down to a node.
using NodePath = std::vector<std::string>;

constexpr std::string_view gpu_compatibles[] = {"qcom,adreno", "qcom,kgsl-3d0", "qcom,adreno-3xx",
                                                "amd,imageon"};
constexpr size_t max_node_depth = 16;
constexpr size_t cell_size = 4;

Error tree_error(const std::string& reason) {
  return {reason,
          "boot with the board's own device tree, or use a kernel that has msm's "
          "PERFCNTR_CONFIG"};
}

Error malformed(const std::string& property) {
  return tree_error("the device tree's " + property + " is missing or malformed");
}

bool is_gpu(const std::string& node) {
  const std::string names = '\0' + os::read_attribute(node + "/compatible");
  const auto is_listed = [&](std::string_view name) {
    return names.find('\0' + std::string(name) + '\0') != std::string::npos;
  };
  return std::any_of(std::begin(gpu_compatibles), std::end(gpu_compatibles), is_listed) &&
         os::read_attribute(node + "/status", "okay").starts_with("ok");
}

// Properties are among them, and have no children of their own.
std::vector<std::string> children_of(const std::string& node) {
  std::vector<std::string> children = os::names_in(node).value_or({});
  for (std::string& child : children) child.insert(0, node + "/");
  return children;
}

bool descend_to_gpu(NodePath& path) {
  for (const std::string& child : children_of(path.back())) {
    path.push_back(child);
    if (is_gpu(child) || (path.size() < max_node_depth && descend_to_gpu(path))) return true;
    path.pop_back();
  }
  return false;
}

// Takes a big-endian number off the front of `bytes`, which must hold it.
uint64_t take_cells(std::string_view& bytes, size_t cells) {
  uint64_t number = 0;
  for (const char byte : bytes.substr(0, cells * cell_size)) {
    number = number << 8 | static_cast<uint8_t>(byte);
  }
  bytes.remove_prefix(cells * cell_size);
  return number;
}

// How many cells the addresses and sizes of a bus's children take.
struct Widths {
  size_t address;
  size_t size;
};

Result<Widths> widths_of(const std::string& bus) {
  Widths widths{};
  for (const auto& [name, width] :
       {std::pair("/#address-cells", &widths.address), std::pair("/#size-cells", &widths.size)}) {
    const std::string property = os::read_attribute(bus + name);
    std::string_view bytes = property;
    *width = bytes.size() == cell_size ? take_cells(bytes, 1) : 0;
    if (*width != 1 && *width != 2) return malformed(bus + name);
  }
  return widths;
}

Result<AddressRange> first_reg(const std::string& node, const std::string& bus) {
  const Result<Widths> widths = widths_of(bus);
  if (!widths) return widths.error();
  const std::string property = os::read_attribute(node + "/reg");
  std::string_view bytes = property;
  if (bytes.empty() || bytes.size() % ((widths->address + widths->size) * cell_size) != 0) {
    return malformed(node + "/reg");
  }
  const AddressRange range{take_cells(bytes, widths->address), take_cells(bytes, widths->size)};
  if (range.size == 0 || range.base + range.size < range.base) return malformed(node + "/reg");
  return range;
}

// A bus may place its children anywhere in its parent's addresses.
Result<AddressRange> seen_from_parent(AddressRange range, const std::string& bus,
                                      const std::string& parent) {
  const std::string property = os::read_attribute(bus + "/ranges");
  if (property.empty()) return range;
  const Result<Widths> inner = widths_of(bus);
  const Result<Widths> outer = widths_of(parent);
  if (!inner || !outer) return (inner ? outer : inner).error();
  const size_t entry_size = (inner->address + outer->address + inner->size) * cell_size;
  for (std::string_view bytes = property; bytes.size() >= entry_size;) {
    const uint64_t from = take_cells(bytes, inner->address);
    const uint64_t to = take_cells(bytes, outer->address);
    const uint64_t size = take_cells(bytes, inner->size);
    if (range.base >= from && range.size <= size && range.base - from <= size - range.size) {
      return AddressRange{range.base - from + to, range.size};
    }
  }
  return malformed(bus + "/ranges");
}

}  // namespace

Result<AddressRange> find_gpu_registers(const std::string& root) {
  if (children_of(root).empty()) return tree_error("there is no device tree at " + root);
  NodePath path{root};
  if (!descend_to_gpu(path)) return tree_error("the device tree has no node for an Adreno");
  size_t bus = path.size() - 2;
  Result<AddressRange> range = first_reg(path.back(), path[bus]);
  for (; range && bus > 0; --bus) range = seen_from_parent(*range, path[bus], path[bus - 1]);
  return range;
}

}  // namespace drawmeter::perf::adreno
