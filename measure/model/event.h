// The kinds of GPU work that a row can be.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "measure/format/columns.h"

namespace drawmeter {

enum class EventType : uint8_t {
  draw,
  draw_indexed,
  draw_multi,
  draw_indexed_multi,
  draw_indirect,
  draw_indexed_indirect,
  draw_indirect_count,
  draw_indexed_indirect_count,
  draw_indirect_byte_count,
  draw_mesh,
  draw_mesh_indirect,
  draw_mesh_indirect_count,
  compute,
  compute_indirect,
  trace_rays,
  trace_rays_indirect,
  generated_commands,
  preprocess,
  build,
  copy,
  blit,
  clear,
  resolve,
  video_decode,
  video_encode,
  draw_arrays,
  draw_elements,
  draw_from_buffer,
  draw_transform_feedback,
  begin_end,
  call_list,
  mipmap,
  other,
  pass_begin,
  pass_end,
};

// The `type` column, in the order of EventType.
inline constexpr auto event_type_names = std::to_array<std::string_view>({
    "draw",
    "draw indexed",
    "draw multi",
    "draw indexed multi",
    "draw indirect",
    "draw indexed indirect",
    "draw indirect count",
    "draw indexed indirect count",
    "draw indirect byte count",
    "draw mesh",
    "draw mesh indirect",
    "draw mesh indirect count",
    "compute",
    "compute indirect",
    "trace rays",
    "trace rays indirect",
    "generated commands",
    "preprocess",
    "build",
    "copy",
    "blit",
    "clear",
    "resolve",
    "video decode",
    "video encode",
    "DrawArrays",
    "DrawElements",
    "DrawIndirect",
    "DrawTransformFeedback",
    "BeginEnd",
    "CallList",
    "mipmap",
    "other",
    pass_begin_type,
    pass_end_type,
});
static_assert(event_type_names.size() == static_cast<size_t>(EventType::pass_end) + 1);

constexpr std::string_view name_of(EventType type) {
  return event_type_names[static_cast<size_t>(type)];
}

}  // namespace drawmeter
