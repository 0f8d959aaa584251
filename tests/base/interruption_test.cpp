// What a thread leaves behind if it is killed at any instruction.
#include <cxxabi.h>
#include <gtest/gtest.h>

#include <csignal>
#include <optional>
#include <thread>

#include "base/ring.h"
#include "tests/apps/orders/unwinding.h"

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
  while (looks < 300) {
    ring.emplace();
    scenes::unwinding::set_timer(97);
    for (size_t i = 0; i < 100'000 && looks < 300; ++i) ring->push(std::make_unique<size_t>(i));
    scenes::unwinding::set_timer(0);
  }
  std::signal(SIGALRM, previous);
  EXPECT_EQ(faults, 0);
}

TEST(StaticVariable, IsMadeByTheNextThreadIfItsMakerHasEnded) {
  abi::__guard guard = 0;
  std::thread([&] { EXPECT_EQ(abi::__cxa_guard_acquire(&guard), 1); }).join();
  EXPECT_EQ(abi::__cxa_guard_acquire(&guard), 1);
  abi::__cxa_guard_release(&guard);
  EXPECT_EQ(abi::__cxa_guard_acquire(&guard), 0);
}

TEST(StaticVariable, IsMadeOnceAmongRacingThreadsThoughTheFirstTryThrows) {
  static std::atomic<int> tries;
  const auto value = [] {
    static const int made = [] {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      if (++tries == 1) throw std::runtime_error("the first try");
      return 7;
    }();
    return made;
  };
  std::vector<std::thread> threads(8);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      try {
        EXPECT_EQ(value(), 7);
      } catch (const std::runtime_error&) {
        EXPECT_EQ(value(), 7);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(tries, 2);
}

}  // namespace
}  // namespace drawmeter::test
