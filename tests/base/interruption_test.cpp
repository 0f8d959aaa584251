#include <gtest/gtest.h>
#include <sys/time.h>

#include <csignal>
#include <optional>

#include "base/ring.h"

namespace drawmeter::test {
namespace {

// What a signal's handler finds is what a thread that it ended would leave behind.
TEST(Ring, HoldsWhatItCountsWhereverItIsInterrupted) {
  static std::optional<Ring<size_t>> ring;
  static std::atomic<int> looks, faults;
  looks = faults = 0;
  const auto previous = std::signal(SIGALRM, [](int) {
    ++looks;
    if (ring->empty()) return;
    for (const size_t index : {size_t{0}, ring->size() - 1}) {
      const size_t* element = (*ring)[index];
      faults += !element || *element != index;
    }
  });
  const itimerval often{{0, 97}, {0, 97}}, never{};
  while (looks < 300) {
    ring.emplace();
    setitimer(ITIMER_REAL, &often, nullptr);
    for (size_t i = 0; i < 100'000 && looks < 300; ++i) ring->push(std::make_unique<size_t>(i));
    setitimer(ITIMER_REAL, &never, nullptr);
  }
  std::signal(SIGALRM, previous);
  EXPECT_EQ(faults, 0);
}

}  // namespace
}  // namespace drawmeter::test
