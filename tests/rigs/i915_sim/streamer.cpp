#include "streamer.h"

#include <unistd.h>

#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <optional>

#include "encoding.h"
#include "model.h"
#include "reports.h"
#include "transfers.h"

namespace i915_sim {
namespace {

enum Register : uint32_t {
  render_base = 0x2000,
  cs_invocations = 0x2290,
  ia_vertices = 0x2310,
  ia_primitives = 0x2318,
  vs_invocations = 0x2320,
  clip_invocations = 0x2338,
  clip_primitives = 0x2340,
  ps_invocations = 0x2348,
  ps_depth_count = 0x2350,
  timestamp_register = 0x2358,
  predicate_source0 = 0x2400,
  predicate_source1 = 0x2408,
  predicate_result = 0x2418,
  indirect_vertices = 0x2434,
  indirect_instances = 0x2438,
  indirect_groups = 0x2500,  // X, Y, Z
  general_purpose = 0x2600,  // 16 of 64 bits
  gt_mode = 0x7008,          // Bit 10: binding table pointers count in units of 8.
  perfcnt1 = 0x91b8,         // 44 bits, below their configuration.
  perfcnt2 = 0x91c0,
  frequency_status = 0xa01c,
  oag_counters_b = 0xda94,  // B0..B7, C0..C7
};

enum MiOpcode : uint32_t {
  mi_noop = 0x00,
  mi_arb_check = 0x05,
  mi_batch_buffer_end = 0x0a,
  mi_predicate = 0x0c,
  mi_math = 0x1a,
  mi_semaphore_wait = 0x1c,
  mi_store_data_imm = 0x20,
  mi_load_register_imm = 0x22,
  mi_store_register_mem = 0x24,
  mi_flush_dw = 0x26,
  mi_report_perf_count = 0x28,
  mi_load_register_mem = 0x29,
  mi_load_register_reg = 0x2a,
  mi_copy_mem_mem = 0x2e,
  mi_batch_buffer_start = 0x31,
};

enum PipelineOpcode : uint32_t {
  gpgpu_walker = 0x7105,
  so_decl_list = 0x7917,
  pipe_control = 0x7a00,
  primitive = 0x7b00,
};

constexpr uint32_t rectangle_list = 0x0f;  // Mesa's own clears, copies and resolves.
constexpr uint64_t max_commands = 200'000'000;
constexpr uint32_t rival_context = 999, rival_vertices = 100'000;
constexpr int semaphore_timeout_ms = 2000;

uint64_t address(const uint32_t* words) { return qword(words) & address_mask & ~3ull; }
uint32_t register_offset(uint32_t word, bool relative) {
  return (word & 0x7ffffc) + (relative ? uint32_t(render_base) : 0);
}

uint32_t length_in_dwords(uint32_t header) {
  if (bits(header, 31, 29) == 0) {
    const uint32_t opcode = bits(header, 28, 23);
    if (opcode < 0x10) return 1;
    if (opcode == mi_store_data_imm) return bits(header, 9, 0) + 2;
    if (opcode == mi_flush_dw) return bits(header, 5, 0) + 2;
  }
  if (bits(header, 31, 29) == 3 && bits(header, 28, 27) == 1) return 1;
  return bits(header, header >> 16 == so_decl_list ? 8 : 7, 0) + 2;
}

FILE* trace_file() {
  static FILE* file = []() -> FILE* {
    if (knobs().trace.empty()) return nullptr;
    FILE* opened = fopen(knobs().trace.c_str(), "ae");
    if (!opened) die("cannot open " + knobs().trace);
    if (ftell(opened) == 0) fputs("context,kind,start_tick,ticks,items\n", opened);
    return opened;
  }();
  return file;
}

class Streamer {
 public:
  Streamer(Gpu& gpu, Context& context, const AddressSpace& memory)
      : gpu_(gpu), context_(context), memory_(memory) {}

  // Commands are fetched one at a time because ANV's batches rewrite themselves.
  void execute(uint64_t start) {
    spend("batch", {}, 0);
    next_ = start;
    for (uint64_t count = 0; !done_; count++) {
      if (count == max_commands) throw Hang{"endless batch", next_};
      const uint32_t header = *at(next_, 1), length = length_in_dwords(header);
      const uint32_t* command = at(next_, length);
      next_ += 4 * length;
      if (bits(header, 31, 29) == 0)
        memory_interface(command, length);
      else
        pipeline(command, length);
    }
  }

 private:
  uint32_t* at(uint64_t where, uint64_t dwords) const { return words_at(memory_, where, dwords); }

  void store(uint64_t where, const void* data, uint32_t dwords) {
    memcpy(at(where, dwords), data, 4 * dwords);
  }

  uint32_t get(uint32_t offset) {
    if (offset == timestamp_register) return gpu_.timestamp();
    if (offset == timestamp_register + 4) return gpu_.timestamp() >> 32;
    if (offset == frequency_status)
      return chip().version == 80 ? gpu_.frequency_ratio / 3 << 7 : gpu_.frequency_ratio << 23;
    if (offset >= perfcnt1 && offset < perfcnt2 + 8) {
      const uint64_t count = gpu_.counters[bank_a + (offset < perfcnt2 ? 32 : 6)];
      return (count % (1ull << 44) | 0xabcull << 52) >> (offset & 4 ? 32 : 0);
    }
    if (offset >= oag_counters_b && offset < oag_counters_b + 16 * 4)
      return gpu_.counters[bank_b + (offset - oag_counters_b) / 4];
    return context_.registers[offset];
  }
  uint64_t get64(uint32_t offset) { return get(offset) | uint64_t(get(offset + 4)) << 32; }
  void set(uint32_t offset, uint32_t value) { context_.registers[offset] = value; }
  void set64(uint32_t offset, uint64_t value) {
    set(offset, value);
    set(offset + 4, value >> 32);
  }
  void add64(uint32_t offset, uint64_t amount) { set64(offset, get64(offset) + amount); }
  bool skipped(bool predicated) { return predicated && !bit(get(predicate_result), 0); }

  void memory_interface(const uint32_t* c, uint32_t length) {
    const bool relative = bit(c[0], 19);
    switch (bits(c[0], 28, 23)) {
      case mi_noop:
      case mi_arb_check:
        return;
      case mi_batch_buffer_start:
        if (skipped(bit(c[0], 15))) return;
        if (bit(c[0], 22) && !return_to_) return_to_ = next_;
        next_ = address(c + 1);
        return;
      case mi_batch_buffer_end:
        done_ = !return_to_;
        next_ = return_to_.value_or(0);
        return return_to_.reset();
      case mi_predicate:
        return predicate(c[0]);
      case mi_math:
        return math(c + 1, length - 1);
      case mi_semaphore_wait:
        return semaphore_wait(c);
      case mi_store_data_imm:
        trace_write(false);
        return store(address(c + 1), c + 3, length - 3);
      case mi_load_register_imm:
        for (uint32_t i = 1; i + 1 < length; i += 2) set(register_offset(c[i], relative), c[i + 1]);
        return;
      case mi_load_register_mem:
        return set(register_offset(c[1], relative), *at(address(c + 2), 1));
      case mi_load_register_reg:
        return set(register_offset(c[2], relative), get(register_offset(c[1], bit(c[0], 18))));
      case mi_store_register_mem:
        trace_write(register_offset(c[1], relative) == timestamp_register);
        if (!skipped(bit(c[0], 21))) *at(address(c + 2), 1) = get(register_offset(c[1], relative));
        return;
      case mi_copy_mem_mem:
        trace_write(false);
        *at(address(c + 1), 1) = *at(address(c + 3), 1);
        return;
      case mi_flush_dw:
        return post_sync(bits(c[0], 15, 14), address(c + 1) & ~7ull, c + 3);
      case mi_report_perf_count:
        return report_perf_count(c);
      default:
        warn("ignoring MI command %#010x", c[0]);
    }
  }

  void pipeline(const uint32_t* c, uint32_t length) {
    switch (c[0] >> 16) {
      case pipe_control:
        if (bit(c[1], 20)) spend("stall", {knobs().stall_ticks}, 0);
        return post_sync(bits(c[1], 15, 14), address(c + 2), c + 4);
      case primitive:
        if (!skipped(bit(c[0], 8))) draw(c);
        return;
      case gpgpu_walker:
        if (!skipped(bit(c[0], 8))) dispatch(c);
        return;
      default:
        return track_state(context_.pipeline, c, length);
    }
  }

  void post_sync(uint32_t operation, uint64_t where, const uint32_t* immediate) {
    if (operation == 0) return;
    trace_write(operation == 3);
    const uint64_t value = operation == 1   ? qword(immediate)
                           : operation == 2 ? get64(ps_depth_count)
                                            : gpu_.timestamp();
    store(where, &value, 2);
  }

  void predicate(uint32_t header) {
    const uint32_t compare = bits(header, 1, 0), load = bits(header, 7, 6);
    const bool old = bit(get(predicate_result), 0);
    const bool fresh =
        compare < 2 ? compare == 0 : get64(predicate_source0) == get64(predicate_source1);
    const bool combined[] = {fresh, fresh && old, fresh || old, fresh != old};
    if (load) set(predicate_result, combined[bits(header, 4, 3)] != (load == 3));
  }

  void math(const uint32_t* instructions, uint32_t count) {
    enum { source_a = 0x20, source_b, accumulator = 0x31, zero_flag, carry_flag };
    uint64_t a = 0, b = 0, result = 0;
    bool carry = false;
    const auto operand = [&](uint32_t which) -> uint64_t {
      if (which == accumulator) return result;
      if (which == zero_flag) return result ? 0 : UINT64_MAX;
      if (which == carry_flag) return carry ? UINT64_MAX : 0;
      return get64(general_purpose + 8 * which);
    };
    for (uint32_t i = 0; i < count; i++) {
      const uint32_t word = instructions[i], to = bits(word, 19, 10), from = bits(word, 9, 0);
      const uint64_t invert = bit(word, 30) ? UINT64_MAX : 0;
      uint64_t& source = to == source_a ? a : b;
      switch (bits(word, 29, 20)) {
        case 0x000:
          break;
        case 0x080:
          source = operand(from) ^ invert;
          break;
        case 0x081:
          source = invert;
          break;
        case 0x100:
          carry = __builtin_add_overflow(a, b, &result);
          break;
        case 0x101:
          carry = __builtin_sub_overflow(a, b, &result);
          break;
        case 0x102:
          result = a & b;
          break;
        case 0x103:
          result = a | b;
          break;
        case 0x104:
          result = a ^ b;
          break;
        case 0x180:
          set64(general_purpose + 8 * to, operand(from) ^ invert);
          break;
        default:
          warn("ignoring MI_MATH instruction %#010x", word);
      }
    }
  }

  void semaphore_wait(const uint32_t* c) {
    if (bit(c[0], 16)) return;  // Polls a cache-invalidation register: always finished.
    const volatile uint32_t* word = at(address(c + 2), 1);
    for (int waited = 0; waited < semaphore_timeout_ms; waited++, usleep(1000)) {
      const uint32_t x = *word, y = c[1];
      const bool passes[8] = {x > y, x >= y, x < y, x <= y, x == y, x != y};
      if (passes[bits(c[0], 14, 12)]) return;
    }
    throw Hang{"MI_SEMAPHORE_WAIT never satisfied", address(c + 2)};
  }

  void report_perf_count(const uint32_t* c) {
    if (!gpu_.oa.enabled || gpu_.oa.context != context_.hardware_id)
      return warn("ignoring MI_REPORT_PERF_COUNT: no perf stream is open on this context");
    const Counters& counters = chip().version >= 120 ? context_.counters : gpu_.counters;
    const std::vector<uint32_t> report = report_of(gpu_.snapshot(c[3], counters));
    store(address(c + 1) & ~63ull, report.data(), report.size());
  }

  void draw(const uint32_t* c) {
    const uint64_t vertices = bit(c[0], 10)
                                  ? uint64_t(get(indirect_vertices)) * get(indirect_instances)
                                  : uint64_t(c[2]) * c[4];
    const PipelineState& state = context_.pipeline;
    const bool rectangle = state.topology == rectangle_list;
    // With statistics off it is ANV copying its own state through stream output.
    const char* kind = rectangle ? "rect" : state.statistics ? "draw" : "state";
    if (!rectangle && state.statistics) disturb(++gpu_.draws);
    spend(kind, draw_work(vertices), vertices);
    if (rectangle) return transfer(state, bit(get(gt_mode), 10), memory_);
    if (!state.statistics) return;
    add64(ia_vertices, vertices);
    add64(vs_invocations, vertices);
    for (const uint32_t offset : {ia_primitives, clip_invocations, clip_primitives})
      add64(offset, vertices / vertices_per_primitive);
    add64(ps_invocations, vertices * pixels_per_vertex);
    add64(ps_depth_count, vertices * pixels_per_vertex);
  }

  void disturb(uint64_t nth_draw) {
    if (nth_draw == knobs().slower_at) gpu_.halve_frequency();
    const bool is_held = gpu_.oa.enabled && gpu_.oa.holds_preemption;
    if (nth_draw != knobs().preempt_at || is_held) return;
    gpu_.run({1});  // The draw has begun.
    gpu_.switch_context(rival_context);
    gpu_.run(draw_work(rival_vertices));
    gpu_.switch_context(context_.hardware_id);
  }

  void dispatch(const uint32_t* c) {
    const uint32_t first[] = {c[5], c[8], c[11]}, end[] = {c[7], c[10], c[12]};
    uint64_t groups = 1;
    for (int axis = 0; axis < 3; axis++)
      groups *= (bit(c[0], 10) ? get(indirect_groups + 4 * axis) : end[axis]) - first[axis];
    spend("dispatch", dispatch_work(groups), groups);
    const uint32_t lanes = 8 << bits(c[4], 31, 30), full_threads = bits(c[4], 5, 0);
    add64(cs_invocations, groups * (full_threads * lanes + __builtin_popcount(c[13])));
  }

  void trace_write(bool is_stamp) {
    if (knobs().trace_writes) spend(is_stamp ? "stamp" : "store", {}, 0);
  }

  void spend(const char* kind, Work work, uint64_t items) {
    if (gpu_.oa.enabled && gpu_.oa.halves_gpu) work.ticks *= 2;
    if (FILE* file = trace_file())
      fprintf(file, "%u,%s,%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n", context_.hardware_id, kind,
              gpu_.ticks, work.ticks, items);
    gpu_.run(work);
    for (int i = 0; i < counter_count; i++) context_.counters[i] += work.growth[i];
  }

  Gpu& gpu_;
  Context& context_;
  const AddressSpace& memory_;
  uint64_t next_ = 0;
  std::optional<uint64_t> return_to_;
  bool done_ = false;
};

}  // namespace

void execute_batch(Gpu& gpu, Context& context, const AddressSpace& memory, uint64_t start) {
  gpu.follow_wall_clock();
  gpu.run({knobs().submit_ticks});
  gpu.switch_context(context.hardware_id);
  try {
    Streamer(gpu, context, memory).execute(start);
  } catch (const Hang& hang) {
    warn("GPU hang: %s at %#" PRIx64, hang.reason, hang.address);
    context.hung = true;
  }
  gpu.switch_context(no_context);
  if (FILE* file = trace_file()) fflush(file);
  gpu.follow_wall_clock();
}

}  // namespace i915_sim
