#include "transfers.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "encoding.h"

namespace i915_sim {
namespace {

enum StateOpcode : uint32_t {
  state_base_address = 0x6101,
  vf_statistics = 0x680b,
  vertex_buffers = 0x7808,
  pixel_shader = 0x7820,
  pixel_binding_table = 0x782a,
  vf_topology = 0x784b,
  binding_table_pool = 0x7919,
};

struct Format {
  uint32_t code, texel_size, channel_size;
};

// The unsigned-integer formats that stand in for buffers.
constexpr Format integer_formats[] = {{0x002, 16, 4}, {0x087, 8, 4}, {0x0d7, 4, 4}, {0x083, 8, 2},
                                      {0x0cb, 4, 1},  {0x109, 2, 1}, {0x143, 1, 1}};

struct Surface {
  uint8_t* data;
  uint32_t width, height, pitch, texel_size, channel_size;
};

std::optional<Surface> linear_surface(const AddressSpace& memory, uint64_t where) {
  constexpr uint32_t type_2d = 1, linear_tiling = 0;
  const uint32_t* s = words_at(memory, where, 10);
  const Format* format = std::find_if(std::begin(integer_formats), std::end(integer_formats),
                                      [&](Format f) { return f.code == bits(s[0], 26, 18); });
  const bool one_layer = bits(s[3], 31, 21) == 0;
  if (bits(s[0], 31, 29) != type_2d || bits(s[0], 13, 12) != linear_tiling || !one_layer ||
      format == std::end(integer_formats))
    return std::nullopt;
  const uint32_t width = bits(s[2], 13, 0) + 1, height = bits(s[2], 29, 16) + 1;
  const uint32_t pitch = bits(s[3], 17, 0) + 1;
  const uint64_t size = uint64_t(pitch) * (height - 1) + width * format->texel_size;
  uint8_t* data = bytes_at(memory, qword(s + 8) & address_mask, size);
  return Surface{data, width, height, pitch, format->texel_size, format->channel_size};
}

bool covers(const uint8_t* vertices, const Surface& surface) {
  float corners[3][3];  // Lower right, lower left, upper left.
  memcpy(corners, vertices, sizeof corners);
  return corners[0][0] == surface.width && corners[0][1] == surface.height && corners[2][0] == 0 &&
         corners[2][1] == 0;
}

void fill(const Surface& to, const uint8_t* colour) {
  for (uint64_t y = 0; y < to.height; y++)
    for (uint64_t x = 0; x < to.width; x++)
      memcpy(to.data + y * to.pitch + x * to.texel_size, colour, to.texel_size);
}

void copy(const Surface& to, const Surface& from) {
  if (from.width != to.width || from.height != to.height || from.texel_size != to.texel_size)
    return;
  for (uint64_t y = 0; y < to.height; y++)
    memmove(to.data + y * to.pitch, from.data + y * from.pitch, to.width * to.texel_size);
}

}  // namespace

void track_state(PipelineState& state, const uint32_t* c, uint32_t length) {
  constexpr uint64_t page_mask = address_mask & ~0xfffull;
  switch (c[0] >> 16) {
    case state_base_address:
      if (bit(c[4], 0)) state.surface_base = qword(c + 4) & page_mask;
      return;
    case vf_statistics:
      state.statistics = bit(c[0], 0);
      return;
    case vertex_buffers:
      for (uint32_t i = 1; i + 3 < length; i += 4)
        if (const uint32_t index = bits(c[i], 31, 26); index < 2)
          state.vertex_buffers[index] = qword(c + i + 1) & address_mask;
      return;
    case pixel_shader:
      state.pixel_surfaces = bits(c[3], 25, 18);
      return;
    case pixel_binding_table:
      state.pixel_table = c[1] & 0xffe0;
      return;
    case vf_topology:
      state.topology = bits(c[1], 5, 0);
      return;
    case binding_table_pool:
      state.table_pool = bit(c[1], 11) ? qword(c + 1) & page_mask : 0;
      return;
  }
}

void transfer(const PipelineState& state, bool wide_table_pointers, const AddressSpace& memory) {
  if (state.pixel_surfaces != 1 && state.pixel_surfaces != 2) return;
  const uint64_t tables = state.table_pool ? state.table_pool : state.surface_base;
  const uint32_t* table = words_at(
      memory, tables + state.pixel_table * (wide_table_pointers ? 8 : 1), state.pixel_surfaces);
  const auto to = linear_surface(memory, state.surface_base + table[0]);
  if (!to || !covers(bytes_at(memory, state.vertex_buffers[0], 36), *to)) return;
  if (state.pixel_surfaces == 1) {
    if (to->channel_size == 4) fill(*to, bytes_at(memory, state.vertex_buffers[1] + 16, 16));
  } else if (const auto from = linear_surface(memory, state.surface_base + table[1])) {
    copy(*to, *from);
  }
}

}  // namespace i915_sim
