#include "perf/adreno/chips.h"

#include <optional>

#include "perf/adreno/system.h"
#include "perf/selection.h"

namespace drawmeter::perf::adreno {
namespace {

using enum Generation;

// clang-format off
constexpr Chip chips[] = {
    // model  chip id          cores
    {"605",   0,          a6xx, 1},
    {"608",   0,          a6xx, 1},
    {"610",   0,          a6xx, 1},
    {"612",   0,          a6xx, 1},
    {"615",   0,          a6xx, 1},
    {"616",   0,          a6xx, 1},
    {"618",   0,          a6xx, 1},
    {"619",   0,          a6xx, 1},
    {"620",   0,          a6xx, 1},
    {"621",   0,          a6xx, 2},
    {"623",   0,          a6xx, 2},
    {"630",   0,          a6xx, 2},
    {"635",   0x06030500, a6xx, 2},  // Sold as 7c+ Gen 3 and 8c Gen 3.
    {"640",   0,          a6xx, 2},
    {"644",   0x06060201, a6xx, 3},
    {"650",   0,          a6xx, 3},
    {"660",   0,          a6xx, 3},
    {"663",   0,          a6xx, 3},
    {"680",   0,          a6xx, 4},
    {"690",   0,          a6xx, 8},
    {"702",   0x07002000, a6xx, 1},
    {"725",   0x07030002, a7xx, 4},
    {"730",   0x07030001, a7xx, 4},
    {"735",   0x43030b00, a7xx, 3},
    {"740",   0x43050a01, a7xx, 6},
    {"740v3", 0x43050b00, a7xx, 6},
    {"750",   0x43051401, a7xx, 6},
    {"A32",   0x43050a00, a7xx, 6},
    {"X1-45", 0x43030c00, a7xx, 3},
    {"X1-85", 0x43050c01, a7xx, 6},
};
// clang-format on

std::string known_models() {
  std::string text;
  for (const Chip& chip : chips) {
    text.append(text.empty() ? "" : ", ")
        .append(chip.model[0] <= '9' ? "a" : "")
        .append(chip.model);
  }
  return text;
}

// An a6xx's id is its model's three digits and a revision, one byte each. Later ids are arbitrary,
// and Linux has several for the 702, which is an a6xx despite its number.
uint64_t model_in(uint32_t chip_id) {
  const uint32_t core = chip_id >> 24, major = chip_id >> 16 & 0xff, minor = chip_id >> 8 & 0xff;
  if (core == 7 && major == 0) return 702;
  return core == 6 && major < 10 && minor < 10 ? core * 100 + major * 10 + minor : 0;
}

std::optional<Generation> generation_in(uint32_t chip_id) {
  const uint32_t core = chip_id >> 24;
  if (core == 6) return a6xx;
  if (core == 7 || core == 0x43) return a7xx;
  return core == 0x44 ? std::optional(a8xx) : std::nullopt;
}

}  // namespace

std::string name_of(Generation generation) {
  return "a" + std::to_string(static_cast<int>(generation)) + "xx";
}

Result<Chip> identify_chip(uint64_t gpu_id, uint64_t chip_id) {
  const auto id = static_cast<uint32_t>(chip_id);  // The upper half is the speed bin.
  for (const Chip& chip : chips) {
    if (chip.chip_id != 0 && chip.chip_id == id) return chip;
  }
  const std::string model = std::to_string(gpu_id != 0 ? gpu_id : model_in(id));
  for (const Chip& chip : chips) {
    if (chip.model == model) return chip;
  }
  if (const std::optional<Generation> generation = generation_in(id)) {
    return Chip{.chip_id = id, .generation = *generation};
  }
  return Error{"this Adreno (GPU id " + std::to_string(gpu_id) + ", chip id " + hex(id) +
                   ") is not an a6xx, a7xx or a8xx",
               "use the driver's own counters, with counters=khr or counters=gl"};
}

Result<Chip> chip_named(std::string_view name) {
  const std::string key = name_key(name);
  for (const Chip& chip : chips) {
    const std::string model = name_key(chip.model);
    if (key == model || key == "a" + model || key == "adreno" + model) return chip;
  }
  return Error{"no Adreno is called '" + key + "'", "name one of " + known_models()};
}

}  // namespace drawmeter::perf::adreno
