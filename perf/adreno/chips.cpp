#include "perf/adreno/chips.h"

#include <string>

#include "perf/adreno/system.h"
#include "perf/selection.h"

namespace drawmeter::perf::adreno {
namespace {

// clang-format off
constexpr Chip chips[] = {
    // model  chip id  cores
    {605, 0,          1},
    {608, 0,          1},
    {610, 0,          1},
    {612, 0,          1},
    {615, 0,          1},
    {616, 0,          1},
    {618, 0,          1},
    {619, 0,          1},
    {620, 0,          1},
    {630, 0,          2},
    {635, 0x06030500, 2},  // Sold as 7c+ Gen 3 and 8c Gen 3.
    {640, 0,          2},
    {644, 0x06060201, 3},
    {650, 0,          3},
    {660, 0,          3},
    {680, 0,          4},
    {690, 0x06090000, 8},
    {725, 0x07030002, 4},
    {730, 0x07030001, 4},
    {740, 0x43050a01, 6},
};
// clang-format on

std::string known_models() {
  std::string text;
  for (const Chip& chip : chips) text += (text.empty() ? "a" : ", a") + std::to_string(chip.model);
  return text;
}

// An a6xx's id is its model's three digits and a revision, one byte each. Later ids are arbitrary.
uint64_t model_in(uint32_t chip_id) {
  const uint32_t core = chip_id >> 24, major = chip_id >> 16 & 0xff, minor = chip_id >> 8 & 0xff;
  return core == 6 && major < 10 && minor < 10 ? core * 100 + major * 10 + minor : 0;
}

}  // namespace

Result<Chip> identify_chip(uint64_t gpu_id, uint64_t chip_id) {
  const auto id = static_cast<uint32_t>(chip_id);  // The upper half is the speed bin.
  for (const Chip& chip : chips) {
    if (chip.chip_id != 0 && chip.chip_id == id) return chip;
  }
  const uint64_t model = gpu_id != 0 ? gpu_id : model_in(id);
  for (const Chip& chip : chips) {
    if (chip.model == model) return chip;
  }
  return Error{"this Adreno (GPU id " + std::to_string(gpu_id) + ", chip id " + hex(id) +
                   ") is not one of " + known_models(),
               "use the driver's own counters, with counters=khr or counters=gl"};
}

Result<Chip> chip_named(std::string_view name) {
  const std::string key = name_key(name);
  for (const Chip& chip : chips) {
    const std::string number = std::to_string(chip.model);
    if (key == number || key == "a" + number || key == "adreno" + number) return chip;
  }
  return Error{"no Adreno is called '" + key + "'", "name one of " + known_models()};
}

}  // namespace drawmeter::perf::adreno
