#include "knobs.h"

#include <unistd.h>

#include <cctype>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "gpu.h"

namespace i915_sim {
namespace {

std::string text(const std::string& name) {
  const char* value = getenv(("I915_SIM_" + name).c_str());
  return value ? value : "";
}

uint64_t number(const std::string& name, uint64_t fallback, uint64_t min = 0,
                uint64_t max = UINT64_MAX) {
  const std::string value = text(name);
  if (value.empty()) return fallback;
  char* end = nullptr;
  const uint64_t parsed = strtoull(value.c_str(), &end, 0);
  if (!isdigit(value[0]) || *end || parsed < min || parsed > max)
    die("I915_SIM_" + name + " must be a number from " + std::to_string(min) + " to " +
        std::to_string(max));
  return parsed;
}

Knobs read_knobs() {
  Knobs k;
  k.dir = text("DIR");
  k.trace = text("TRACE");
  k.trace_writes = number("TRACE_WRITES", 0);
  k.xe = number("XE", 0);
  k.log_ioctls = number("LOG", 0);
  k.wall_clock = number("WALL_CLOCK", 0);
  k.cap_perfmon = number("CAP_PERFMON", 0);
  k.rival = number("RIVAL", 0);
  k.suit_old_anv = number("SUIT_OLD_ANV", 0);
  k.pci_id = number("PCI_ID", 0x9a49);
  k.slower_at = number("SLOWER_AT", 0);
  k.preempt_at = number("PREEMPT_AT", 0);
  k.latency_us = number("LATENCY_US", 0, 0, 10'000'000);
  k.clock_start = number("CLOCK_START", 1 << 24);
  k.counter_start = number("COUNTER_START", 0);
  k.timestamp_bits = number("TIMESTAMP_BITS", 36, 32, 64);
  k.submit_ticks = number("SUBMIT_TICKS", 1920);
  k.stall_ticks = number("STALL_TICKS", 0);
  k.draw_ticks = number("DRAW_TICKS", 96);
  k.vertex_ticks = number("VERTEX_TICKS", 1);
  k.dispatch_ticks = number("DISPATCH_TICKS", 192);
  k.group_ticks = number("GROUP_TICKS", 2);
  k.perf_revision = number("PERF_REVISION", 5, 1, 5);
  k.oa_buffer_reports = number("OA_BUFFER_REPORTS", max_oa_reports, 1, max_oa_reports);
  k.report_lost_every = number("REPORT_LOST_EVERY", 0);
  k.buffer_lost_every = number("BUFFER_LOST_EVERY", 0);
  return k;
}

}  // namespace

// Like every singleton here it is never destroyed: drivers make calls from exit handlers.
const Knobs& knobs() {
  static const Knobs* instance = new Knobs(read_knobs());
  return *instance;
}

void warn(const char* format, ...) {
  char message[256];
  va_list args;
  va_start(args, format);
  vsnprintf(message, sizeof message, format, args);
  va_end(args);
  fprintf(stderr, "i915-sim: %s\n", message);
}

void die(const std::string& message) {
  warn("%s", message.c_str());
  _exit(125);
}

}  // namespace i915_sim
