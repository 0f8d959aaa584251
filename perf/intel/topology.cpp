#include "perf/intel/topology.h"

#include <algorithm>

namespace drawmeter::perf::intel {
namespace {

// Three bitmaps follow: slices, the subslices of each slice, the EUs of each subslice.
struct BlobHeader {
  uint16_t flags, max_slices, max_subslices, max_eus;
  uint16_t subslice_offset, subslice_stride, eu_offset, eu_stride;

  size_t subslices_at(size_t slice) const { return subslice_offset + slice * subslice_stride; }
  size_t eus_at(size_t slice, size_t subslice) const {
    return eu_offset + (slice * max_subslices + subslice) * eu_stride;
  }
};

uint16_t bytes_for(uint32_t bits) { return (bits + 7) / 8; }

}  // namespace

uint32_t Topology::eu_count() const {
  uint32_t count = 0;
  for (const Subslice& subslice : subslices) count += subslice.eus;
  return count;
}

uint64_t Topology::slice_mask() const {
  uint64_t mask = 0;
  for (const Subslice& subslice : subslices) mask |= uint64_t{1} << subslice.slice;
  return mask;
}

std::optional<Topology> Topology::from_blob(Bytes blob) {
  if (blob.size() < sizeof(BlobHeader)) return std::nullopt;
  const auto header = field<BlobHeader>(blob, 0);
  if (header.max_slices > max_slices || header.max_subslices > max_subslices ||
      header.max_eus > max_eus) {
    return std::nullopt;
  }
  const Bytes data = blob.subspan(sizeof header);
  bool whole = true;
  const auto has = [&](size_t bitmap, uint32_t bit) {
    whole = whole && bitmap + bit / 8 < data.size();
    return whole && (field<uint8_t>(data, bitmap + bit / 8) >> bit % 8 & 1) != 0;
  };
  Topology topology;
  for (uint32_t slice = 0; slice < header.max_slices; ++slice) {
    for (uint32_t index = 0; has(0, slice) && index < header.max_subslices; ++index) {
      if (!has(header.subslices_at(slice), index)) continue;
      uint32_t eus = 0;
      for (uint32_t eu = 0; eu < header.max_eus; ++eu) eus += has(header.eus_at(slice, index), eu);
      topology.subslices.push_back({slice, index, eus});
    }
  }
  if (!whole || topology.eu_count() == 0) return std::nullopt;
  return topology;
}

std::vector<std::byte> Topology::blob() const {
  BlobHeader header{};
  for (const Subslice& subslice : subslices) {
    header.max_slices = std::max<uint16_t>(header.max_slices, subslice.slice + 1);
    header.max_subslices = std::max<uint16_t>(header.max_subslices, subslice.index + 1);
    header.max_eus = std::max<uint16_t>(header.max_eus, subslice.eus);
  }
  header.subslice_offset = bytes_for(header.max_slices);
  header.subslice_stride = bytes_for(header.max_subslices);
  header.eu_offset = header.subslices_at(header.max_slices);
  header.eu_stride = bytes_for(header.max_eus);

  std::vector<std::byte> blob(sizeof header + header.eus_at(header.max_slices, 0));
  std::memcpy(blob.data(), &header, sizeof header);
  const auto set = [&](size_t bitmap, uint32_t bit) {
    blob[sizeof header + bitmap + bit / 8] |= std::byte{1} << bit % 8;
  };
  for (const auto& [slice, index, eus] : subslices) {
    set(0, slice);
    set(header.subslices_at(slice), index);
    for (uint32_t eu = 0; eu < eus; ++eu) set(header.eus_at(slice, index), eu);
  }
  return blob;
}

}  // namespace drawmeter::perf::intel
