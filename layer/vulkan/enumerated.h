// Vulkan's way of handing out a list. `drawmeter counters` and `doctor` use this too.
#pragma once

#include <cstdint>
#include <vector>

namespace drawmeter::vulkan {

// `call` takes `before`, the count and the array.
template <class Element, class Call, class... Before>
std::vector<Element> enumerated(Call call, Before... before) {
  uint32_t count = 0;
  call(before..., &count, nullptr);
  std::vector<Element> all(count);
  if (count > 0) call(before..., &count, all.data());
  all.resize(count);
  return all;
}

}  // namespace drawmeter::vulkan
