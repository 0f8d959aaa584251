// Mesa copies and fills a buffer by drawing one rectangle over a linear, integer image that
// aliases it. No shader runs here, so that shape is recognised from the pipeline state instead.
#pragma once

#include <cstdint>

#include "streamer.h"

namespace i915_sim {

// Notes the state that `command` sets, if a transfer depends on it.
void track_state(PipelineState& state, const uint32_t* command, uint32_t length);

// Moves the data of the rectangle being drawn. Anything but a buffer copy or fill is left undone.
void transfer(const PipelineState& state, bool wide_table_pointers, const AddressSpace& memory);

}  // namespace i915_sim
