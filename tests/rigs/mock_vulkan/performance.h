// VK_KHR_performance_query: the counters, and the rules for their queries.
#pragma once

#include "objects.h"

namespace mock_vulkan {

// Reads the pool's counters and family from `info`.
void set_up_performance_pool(QueryPool& pool, const VkQueryPoolCreateInfo& info);
// Before the command is recorded.
void check_performance_begin(CommandBuffer& buffer, const QueryPool& pool);
void check_performance_end(CommandBuffer& buffer, const QueryPool& pool);
void check_performance_execute(CommandBuffer& primary, const CommandBuffer& secondary);

void write_performance_result(const QueryPool& pool, const Counts& counts, uint8_t* to);

}  // namespace mock_vulkan
