#include <deque>
#include <map>
#include <thread>

#include "base/handle_map.h"
#include "base/ring.h"
#include "tests/support/property.h"

namespace drawmeter::test {
namespace {

TEST(Ring, KeepsItsOrderAsItWrapsAndGrows) {
  check_property([](const std::vector<int16_t>& moves) {
    Ring<int> ring;
    std::deque<int> model;
    int next = 0;
    for (const int16_t drawn : moves) {
      int move = drawn % 128;
      for (; move > 0; --move, ++next) {
        ring.push(std::make_unique<int>(next));
        model.push_back(next);
      }
      for (; move < 0 && !model.empty(); ++move, model.pop_front()) {
        RC_ASSERT(*ring.pop() == model.front());
      }
      RC_ASSERT(ring.size() == model.size());
    }
  });
}

TEST(Ring, ItsMemoryFollowsWhatIsInIt) {
  Ring<int> ring;
  for (int i = 0; i < 100'000; ++i) ring.push(std::make_unique<int>(i));
  for (int i = 0; i < 100'000; ++i) ASSERT_EQ(*ring.pop(), i);
  EXPECT_LE(ring.capacity(), 1024);
}

TEST(HandleMap, AgreesWithAPlainMap) {
  check_property([](const std::vector<std::pair<uint8_t, bool>>& changes) {
    static int values[256];
    HandleMap<int> map;
    std::map<uint64_t, int*> model;
    for (const auto& change : changes) {
      const uint64_t key = change.first % 40 + 1;
      if (change.second) {
        map.set(key, model[key] = &values[change.first]);
      } else {
        RC_ASSERT(map.erase(key) == std::exchange(model[key], nullptr));
      }
    }
    for (uint64_t key = 0; key <= 40; ++key) RC_ASSERT(map.find(key) == model[key]);
  });
}

TEST(HandleMap, AReaderIsNotMisledByAWriter) {
  static int values[64];
  HandleMap<int> map;
  for (uint64_t key = 1; key < 64; ++key) map.set(key * 4096, &values[key]);
  std::atomic<bool> done{false};
  std::thread writer([&] {
    for (uint64_t key = 1; key < 200'000; ++key) {
      map.set(key * 2 + 1, values);
      if (key > 50) map.erase((key - 50) * 2 + 1);
    }
    done = true;
  });
  int wrong = 0;
  for (uint64_t key = 1; !done; key = key % 63 + 1) wrong += map.find(key * 4096) != &values[key];
  writer.join();
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace drawmeter::test
