#include "knobs.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

namespace adreno_sim {
namespace {

std::string text_knob(const std::string& name, const char* fallback = "") {
  const char* value = getenv(("ADRENO_SIM_" + name).c_str());
  return value ? value : fallback;
}

[[noreturn]] void reject_knob(const std::string& name) {
  complain("ADRENO_SIM_" + name + " has a value that README.md does not list");
  _exit(125);
}

uint64_t number_knob(const std::string& name, uint64_t fallback) {
  const std::string value = text_knob(name);
  char* end = nullptr;
  const uint64_t number = strtoull(value.c_str(), &end, 0);
  if (*end) reject_knob(name);
  return value.empty() ? fallback : number;
}

size_t choice_knob(const std::string& name, std::initializer_list<const char*> choices) {
  const std::string value = text_knob(name, *choices.begin());
  for (const char* const& choice : choices) {
    if (value == choice) return &choice - choices.begin();
  }
  reject_knob(name);
}

Knobs read_knobs() {
  const bool a740 = choice_knob("CHIP", {"a630", "a740"}) == 1;
  return {
      .dir = text_knob("DIR", "/nonexistent"),
      .a740 = a740,
      .kernel = static_cast<Kernel>(choice_knob("KERNEL", {"stream", "sysprof", "old", "kgsl"})),
      .chip_id = number_knob("CHIP_ID", a740 ? 0x43050a01 : 0x06030001),
      .deny = text_knob("DENY"),
      .busy_group = text_knob("BUSY_GROUP"),
      .busy_counters = number_knob("BUSY_COUNTERS", 0),
      .always_busy = number_knob("ALWAYS_BUSY", 1) != 0,
      .suspend_after = number_knob("SUSPEND_AFTER", 0),
      .suspend_at_batch = number_knob("SUSPEND_AT_BATCH", 0),
      .clock_restarts = number_knob("CLOCK_RESTARTS", 1) != 0,
      .clock_offset = number_knob("CLOCK_OFFSET", 0),
      .idle_ms = number_knob("IDLE_MS", 0),
      .fifo_shift = number_knob("FIFO_SHIFT", 27),
      .free_memory_shift = number_knob("FREE_MEMORY_SHIFT", 22),
      .timestamp_factor = number_knob("TIMESTAMP_FACTOR", 1),
  };
}

}  // namespace

// Never destroyed: programs make calls from exit handlers.
const Knobs& knobs() {
  static const Knobs* instance = new Knobs(read_knobs());
  return *instance;
}

bool is_denied(const char* what) { return knobs().deny == what; }

void note(const std::string& event) {
  FILE* log = fopen((knobs().dir + "/log").c_str(), "ae");
  if (!log) return;
  fprintf(log, "%s\n", event.c_str());
  fclose(log);
}

int complain(const std::string& text) {
  fprintf(stderr, "adreno-sim: %s\n", text.c_str());
  return -EINVAL;
}

}  // namespace adreno_sim
