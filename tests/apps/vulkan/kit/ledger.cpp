#include "tests/apps/vulkan/kit/ledger.h"

#include <cinttypes>
#include <cstdio>

namespace scenes::ledger {
namespace {

struct {
  uint64_t frame = 0;
  uint64_t batch = 0;
  uint64_t passes = 0;
  bool in_pass = false;
  bool submits_end_frames = true;
  uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
} account;

void state(const Step& step) {
  if (step.kind != Step::Kind::event) {
    account.in_pass = step.kind != Step::Kind::pass_end;
    if (step.kind == Step::Kind::pass_begin) ++account.passes;
    return;
  }
  printf("executed %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %.*s\n",
         account.frame, account.batch, account.in_pass ? account.passes : 0, step.times, step.count,
         static_cast<int>(step.type.size()), step.type.data());
}

}  // namespace

void submitted(const std::vector<const Steps*>& buffers) {
  const uint64_t batch_before = account.batch;
  for (const Steps* steps : buffers) {
    if (!steps->empty()) ++account.batch;
    for (const Step& step : *steps) state(step);
  }
  fflush(stdout);
  if (account.submits_end_frames && account.batch != batch_before) end_frame();
}

void stop_counting_submits() { account.submits_end_frames = false; }

void end_frame() { ++account.frame; }

void produced(std::span<const std::byte> bytes) {
  for (const std::byte byte : bytes) {
    account.hash = (account.hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
  }
}

void print_hash() {
  printf("hash %016" PRIx64 "\n", account.hash);
  fflush(stdout);
}

}  // namespace scenes::ledger
