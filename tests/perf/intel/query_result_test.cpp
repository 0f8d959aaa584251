#include "perf/intel/query_result.h"

#include <gmock/gmock.h>

#include "tests/perf/intel/made.h"

namespace drawmeter::test {
namespace {

namespace slot = intel::slot;

intel::QueryResult result_on(uint32_t pci_id, perf::MesaVersion mesa) {
  intel::Chip chip = chip_of(pci_id);
  chip.max_hz = 1'000'000'000;
  return {chip, intel::QueryApi::vulkan, mesa};
}

TEST(MesaVersions, AreReadFromEitherApi) {
  EXPECT_EQ(perf::mesa_version_in("4.6 (Core Profile) Mesa 25.0.7-2~bpo12+1"), 2500);
  EXPECT_EQ(perf::mesa_version_in("OpenGL ES 3.2 Mesa 24.2.0-devel (git-1234)"), 2402);
  EXPECT_EQ(perf::mesa_version_in("4.6.0 NVIDIA 550.1"), 0);
  EXPECT_EQ(perf::mesa_version_of(24 << 22 | 1 << 12 | 7), 2401);
  EXPECT_EQ(perf::mesa_version_of(24 << 22 | 1 << 12 | 99), 2402);
}

// The values are those that one fill gave on Skylake, with Mesa 22.3 and with 26.1.
TEST(QueryResults, BAndCAreWhereEachMesaPutsThem) {
  std::string before(672, '\0'), after(672, '\0');
  put<uint64_t>(put<uint64_t>(put<uint64_t>(before, 304, 618), 368, 1), 384, 3);
  put<uint64_t>(after, 368, 618);
  for (const auto& [pci_id, mesa] : {std::pair{0x1912, 2401}, {0x9a49, 2601}, {0x9a49, 3000}}) {
    EXPECT_EQ(result_on(pci_id, mesa).read(bytes_in(before), slot::b).as_double(), 618);
    EXPECT_EQ(result_on(pci_id, mesa).read(bytes_in(before), slot::c + 2).as_double(), 3);
    EXPECT_FALSE(result_on(pci_id, mesa).limitation());
  }
  for (const uint32_t pci_id : {0x1616, 0x1912, 0x8a52}) {
    const intel::QueryResult result = result_on(pci_id, 2402);
    EXPECT_EQ(result.read(bytes_in(after), slot::b).as_double(), 618);
    EXPECT_TRUE(result.slots()[slot::b + 7] && !result.slots()[slot::c] && result.limitation());
    EXPECT_FALSE(result_on(pci_id, 3000).slots()[slot::b]);
  }
}

// At 1 GHz, 16 EUs can count 2^32 events in 134 ms.
TEST(QueryResults, ACounterThatMayHavePassed32BitsHasNoValue) {
  std::string result(672, '\0');
  const auto a7_after = [&](uint64_t ms, perf::MesaVersion mesa) {
    return result_on(0x1912, mesa).read(bytes_in(put(result, 0, ms * 1'000'000)), slot::a + 7);
  };
  EXPECT_TRUE(a7_after(130, 2500));
  EXPECT_FALSE(a7_after(140, 2500));
  EXPECT_TRUE(a7_after(140, 2203));
}

TEST(QueryResults, ZerosAreNoReports) {
  std::string result(672, '\0');
  EXPECT_FALSE(
      result_on(0x9a49, 2601).has_reports(bytes_in(put<uint64_t>(result, 520, 1'200'000'000))));
  EXPECT_TRUE(result_on(0x9a49, 2601).has_reports(bytes_in(put<uint64_t>(result, 432, 52))));
}

TEST(QueryResults, HaveNoFrequencyWhereMesaDoesNotReadIt) {
  for (const auto& [pci_id, has] : {std::pair{0x0412, false}, {0x22b0, false}, {0x1616, true}}) {
    EXPECT_EQ(result_on(pci_id, 2203).slots()[slot::core_frequency], has) << pci_id;
    EXPECT_EQ(result_on(pci_id, 2203).slots()[slot::frequency_changed], has) << pci_id;
  }
}

}  // namespace
}  // namespace drawmeter::test
