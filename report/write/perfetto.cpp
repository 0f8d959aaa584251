#include "report/write/perfetto.h"

#include <algorithm>
#include <protozero/pbf_writer.hpp>

namespace drawmeter::report {
namespace {

// Field numbers, by message, from Perfetto's perfetto_trace.proto.
// clang-format off
namespace proto {
namespace trace            { enum { packet = 1 }; }
namespace packet           { enum { clock_snapshot = 6, timestamp = 8, sequence_id = 10,
                                    track_event = 11, interned_data = 12, sequence_flags = 13,
                                    gpu_counter_event = 52, render_stage = 53, clock_id = 58,
                                    track_descriptor = 60 }; }
namespace clock_snapshot   { enum { clocks = 1, primary_clock = 2 }; }
namespace clock            { enum { id = 1, timestamp = 2 }; }
namespace track_descriptor { enum { uuid = 1, name = 2, process = 3, thread = 4,
                                    parent_uuid = 5, counter = 8 }; }
namespace counter_track    { enum { unit = 3 }; }
namespace interned         { enum { contexts = 23, specifications = 24 }; }
namespace context          { enum { iid = 1, pid = 2, api = 3 }; }
namespace specification    { enum { iid = 1, name = 2, category = 4 }; }
namespace render_stage     { enum { id = 1, duration = 2, context = 5, details = 6, pass = 9,
                                    submission = 10, queue_iid = 13, stage_iid = 14 }; }
namespace detail           { enum { name = 1, value = 2 }; }
namespace thread           { enum { pid = 1, tid = 2, name = 5 }; }
namespace process          { enum { pid = 1, name = 6 }; }
namespace track_event      { enum { annotations = 4, type = 9, track_uuid = 11, name = 23,
                                    double_value = 44, flow_ids = 47 }; }
namespace annotation       { enum { uint_value = 3, double_value = 5, string_value = 6,
                                    name = 10 }; }
namespace counter_event    { enum { descriptor = 1, counters = 2 }; }
namespace counter_list     { enum { specs = 1, blocks = 2 }; }
namespace counter_spec     { enum { id = 1, name = 2, description = 3, numerator_units = 7,
                                    denominator_units = 8, groups = 10 }; }
namespace counter_block    { enum { id = 1, name = 3, counter_ids = 5 }; }
namespace counter          { enum { id = 1, double_value = 3 }; }

enum { slice_begin = 1, slice_end = 2, new_value = 4 };
enum { time_unit = 1 };
enum { starts_interning = 1, uses_interned = 2 };
enum { other_work = 0, graphics = 1, compute = 2 };
enum { monotonic_clock = 3, first_own_clock = 64 };
enum { second = 22 };

// A count, cycles and a ratio have none. A rate's is its amount's, over a second.
struct Unit { std::string_view name; uint32_t amount; bool is_rate = false; };
constexpr Unit units[] = {
    {"bytes", 7}, {"hertz", 13}, {"megahertz", 15}, {"nanoseconds", 19}, {"microseconds", 20},
    {"watts", 29}, {"volts", 32}, {"amps", 33}, {"kelvin", 36}, {"percent", 37},
    {"vertices", 25}, {"pixels", 26}, {"primitives", 38}, {"fragments", 39}, {"instructions", 40},
    {"per_second", 0, true}, {"bytes_per_second", 7, true}, {"gigabytes_per_second", 10, true}};

// Perfetto's viewer has only these few groups. Each is paired with ours that belong in it.
namespace counter_group {
enum { system = 1, vertices, fragments, primitives, memory, compute, ray_tracing };
constexpr std::pair<std::string_view, uint32_t> ours[] = {
    {"GPU", system}, {"General", system},
    {"Vertex Shader", vertices}, {"Hull Shader", vertices}, {"Domain Shader", vertices},
    {"Fragment Shader", fragments}, {"Pixel Shader", fragments}, {"Output Merger", fragments},
    {"Rasterizer", fragments}, {"Depth", fragments},
    {"Geometry", primitives}, {"Geometry Shader", primitives}, {"Clipper", primitives},
    {"Memory", memory}, {"Caches", memory}, {"L3", memory}, {"GTI", memory},
    {"Compute Shader", compute}, {"Ray Tracing", ray_tracing}};
}  // namespace counter_group
}  // namespace proto
// clang-format on

using Message = protozero::pbf_writer;

void add_text(Message& message, uint32_t field, std::string_view text) {
  message.add_string(field, text.data(), text.size());
}

void add_annotation(Message& event, const PerfettoWriter::Annotation& annotation) {
  Message message(event, proto::track_event::annotations);
  if (const auto* text = std::get_if<std::string_view>(&annotation.value)) {
    add_text(message, proto::annotation::string_value, *text);
  } else if (const auto* whole = std::get_if<uint64_t>(&annotation.value)) {
    message.add_uint64(proto::annotation::uint_value, *whole);
  } else {
    message.add_double(proto::annotation::double_value, std::get<double>(annotation.value));
  }
  add_text(message, proto::annotation::name, annotation.name);
}

void add_counter_spec(Message& list, uint32_t id, const Counter& counter) {
  Message spec(list, proto::counter_list::specs);
  spec.add_uint32(proto::counter_spec::id, id);
  add_text(spec, proto::counter_spec::name, counter.name);
  if (!counter.description.empty())
    add_text(spec, proto::counter_spec::description, counter.description);
  for (const proto::Unit& unit : proto::units) {
    if (unit.name != counter.unit) continue;
    spec.add_uint32(proto::counter_spec::numerator_units, unit.amount);
    if (unit.is_rate) spec.add_uint32(proto::counter_spec::denominator_units, proto::second);
  }
  for (const auto& [name, group] : proto::counter_group::ours) {
    if (std::ranges::count(counter.group, name) == 0) continue;
    spec.add_uint32(proto::counter_spec::groups, group);
    break;
  }
}

// A block has the group's own name. Each of its counters repeats it, with the same id.
void describe_counter(Message& event, uint32_t id, const Counter& counter, uint32_t block_id) {
  Message list(event, proto::counter_event::descriptor);
  add_counter_spec(list, id, counter);
  if (counter.group.empty()) return;
  std::string path;
  for (const std::string& group : counter.group) path.append(path.empty() ? "" : "/").append(group);
  Message block(list, proto::counter_list::blocks);
  block.add_uint32(proto::counter_block::id, block_id);
  add_text(block, proto::counter_block::name, path);
  block.add_uint32(proto::counter_block::counter_ids, id);
}

}  // namespace

template <class Fill>
void PerfettoWriter::packet(std::optional<uint64_t> ns, uint32_t field, const Fill& fill,
                            uint32_t sequence_flags) {
  buffer_.clear();
  {
    Message trace(buffer_);
    Message message(trace, proto::trace::packet);
    if (ns) message.add_uint64(proto::packet::timestamp, *ns);
    // Fields go in the order of their numbers. Track events with no sequence are dropped.
    const bool comes_early = field < proto::packet::sequence_id;
    if (!comes_early) message.add_uint32(proto::packet::sequence_id, 1);
    {
      Message content(message, field);
      fill(content);
    }
    if (comes_early) message.add_uint32(proto::packet::sequence_id, 1);
    if (sequence_flags != 0) message.add_uint32(proto::packet::sequence_flags, sequence_flags);
    if (ns) message.add_uint32(proto::packet::clock_id, proto::monotonic_clock);
  }
  out_(buffer_);
}

// Any clock but Perfetto's default needs a snapshot first. No reading of the default is known, and
// a made-up one would misplace a merged trace.
PerfettoWriter::PerfettoWriter(ByteSink out, uint32_t counter_base)
    : out_(std::move(out)), counter_base_(counter_base) {
  packet(std::nullopt, proto::packet::clock_snapshot, [](Message& snapshot) {
    {
      Message clock(snapshot, proto::clock_snapshot::clocks);
      clock.add_uint32(proto::clock::id, proto::monotonic_clock);
      clock.add_uint64(proto::clock::timestamp, 0);
    }
    snapshot.add_uint32(proto::clock_snapshot::primary_clock, proto::monotonic_clock);
  });
}

void PerfettoWriter::process_track(uint64_t track, uint64_t pid, std::string_view name) {
  packet(std::nullopt, proto::packet::track_descriptor, [&](Message& descriptor) {
    descriptor.add_uint64(proto::track_descriptor::uuid, track);
    Message process(descriptor, proto::track_descriptor::process);
    process.add_uint64(proto::process::pid, pid);
    add_text(process, proto::process::name, name);
  });
}

void PerfettoWriter::thread_track(uint64_t track, uint64_t pid, uint64_t thread,
                                  std::string_view name) {
  packet(std::nullopt, proto::packet::track_descriptor, [&](Message& descriptor) {
    descriptor.add_uint64(proto::track_descriptor::uuid, track);
    Message message(descriptor, proto::track_descriptor::thread);
    message.add_uint64(proto::thread::pid, pid);
    message.add_uint64(proto::thread::tid, thread);
    if (!name.empty()) add_text(message, proto::thread::name, name);
  });
}

void PerfettoWriter::track(uint64_t track, std::string_view name, uint64_t parent) {
  packet(std::nullopt, proto::packet::track_descriptor, [&](Message& descriptor) {
    descriptor.add_uint64(proto::track_descriptor::uuid, track);
    add_text(descriptor, proto::track_descriptor::name, name);
    if (parent != 0) descriptor.add_uint64(proto::track_descriptor::parent_uuid, parent);
  });
}

void PerfettoWriter::begin_slice(uint64_t track, uint64_t ns, std::string_view name,
                                 std::span<const Annotation> annotations,
                                 std::span<const uint64_t> flows) {
  packet(ns, proto::packet::track_event, [&](Message& event) {
    for (const Annotation& annotation : annotations) add_annotation(event, annotation);
    event.add_uint32(proto::track_event::type, proto::slice_begin);
    event.add_uint64(proto::track_event::track_uuid, track);
    add_text(event, proto::track_event::name, name);
    for (const uint64_t flow : flows) event.add_fixed64(proto::track_event::flow_ids, flow);
  });
}

void PerfettoWriter::end_slice(uint64_t track, uint64_t ns) {
  packet(ns, proto::packet::track_event, [&](Message& event) {
    event.add_uint32(proto::track_event::type, proto::slice_end);
    event.add_uint64(proto::track_event::track_uuid, track);
  });
}

void PerfettoWriter::gpu_clock_reading(uint32_t queue, uint64_t gpu_ns, uint64_t ns) {
  packet(std::nullopt, proto::packet::clock_snapshot, [&](Message& snapshot) {
    const auto add_clock = [&](uint32_t id, uint64_t reading) {
      Message clock(snapshot, proto::clock_snapshot::clocks);
      clock.add_uint32(proto::clock::id, id);
      clock.add_uint64(proto::clock::timestamp, reading);
    };
    add_clock(proto::monotonic_clock, ns);
    add_clock(proto::first_own_clock + queue, gpu_ns);
  });
}

// A queue has a context of its own, with the same number, which ties its work to the process.
uint64_t PerfettoWriter::add_gpu_queue(std::string_view name, uint64_t pid, Api api) {
  const uint64_t id = ++last_interned_;
  const auto fill = [&](Message& interned) {
    {
      Message context(interned, proto::interned::contexts);
      context.add_uint64(proto::context::iid, id);
      context.add_uint64(proto::context::pid, pid);
      context.add_uint32(proto::context::api, static_cast<uint32_t>(api));
    }
    Message queue(interned, proto::interned::specifications);
    queue.add_uint64(proto::specification::iid, id);
    add_text(queue, proto::specification::name, name);
  };
  packet(std::nullopt, proto::packet::interned_data, fill,
         id == 1 ? proto::starts_interning : proto::uses_interned);
  return id;
}

void PerfettoWriter::render_stage(const RenderStage& stage) {
  constexpr size_t most_names = 50'000;
  if (stage_ids_.size() > most_names) stage_ids_.clear();
  uint64_t& id = stage_ids_[std::string(stage.name)];
  const auto fill_name = [&](Message& interned) {
    Message name(interned, proto::interned::specifications);
    name.add_uint64(proto::specification::iid, id);
    add_text(name, proto::specification::name, stage.name);
    name.add_uint32(proto::specification::category, stage.computes ? proto::compute
                                                    : stage.draws  ? proto::graphics
                                                                   : proto::other_work);
  };
  const auto fill_stage = [&](Message& event) {
    event.add_uint64(proto::render_stage::id, ++last_stage_);
    event.add_uint64(proto::render_stage::duration,
                     std::max(stage.start_ns, stage.end_ns) - stage.start_ns);
    event.add_uint64(proto::render_stage::context, stage.queue);
    for (const auto& [name, text] : stage.details) {
      if (text.empty()) continue;
      Message detail(event, proto::render_stage::details);
      add_text(detail, proto::detail::name, name);
      add_text(detail, proto::detail::value, text);
    }
    event.add_uint64(proto::render_stage::pass, stage.pass);
    event.add_uint32(proto::render_stage::submission, stage.batch);
    event.add_uint64(proto::render_stage::queue_iid, stage.queue);
    event.add_uint64(proto::render_stage::stage_iid, id);
  };
  if (id == 0) {
    id = ++last_interned_;
    packet(std::nullopt, proto::packet::interned_data, fill_name, proto::uses_interned);
  }
  packet(stage.start_ns, proto::packet::render_stage, fill_stage, proto::uses_interned);
}

void PerfettoWriter::duration_track(uint64_t track, std::string_view name, uint64_t parent) {
  packet(std::nullopt, proto::packet::track_descriptor, [&](Message& descriptor) {
    descriptor.add_uint64(proto::track_descriptor::uuid, track);
    add_text(descriptor, proto::track_descriptor::name, name);
    if (parent != 0) descriptor.add_uint64(proto::track_descriptor::parent_uuid, parent);
    Message counter(descriptor, proto::track_descriptor::counter);
    counter.add_uint32(proto::counter_track::unit, proto::time_unit);
  });
}

void PerfettoWriter::duration(uint64_t track, uint64_t ns, double duration_ns) {
  packet(ns, proto::packet::track_event, [&](Message& event) {
    event.add_uint32(proto::track_event::type, proto::new_value);
    event.add_uint64(proto::track_event::track_uuid, track);
    event.add_double(proto::track_event::double_value, duration_ns);
  });
}

PerfettoWriter::CounterId PerfettoWriter::add_counter(Counter counter) {
  const uint32_t block = blocks_.try_emplace(counter.group, blocks_.size() + 1).first->second;
  counters_.push_back({std::move(counter), block});
  return counters_.size();
}

void PerfettoWriter::counter_value(CounterId id, uint64_t start_ns, uint64_t end_ns, double value) {
  // A GPU counter's value reaches back to its previous sample, so a gap needs a 0 at its end.
  const std::optional<uint64_t> last_ns = counters_.at(id - 1).last_ns;
  if (!last_ns || *last_ns < start_ns) counter_sample(id, start_ns, 0);
  counter_sample(id, std::max({end_ns, start_ns, last_ns.value_or(0)}), value);
}

void PerfettoWriter::counter_sample(CounterId id, uint64_t ns, double value) {
  CounterTrack& track = counters_[id - 1];
  packet(ns, proto::packet::gpu_counter_event, [&](Message& event) {
    if (!track.last_ns) describe_counter(event, counter_base_ + id, track.counter, track.block);
    Message counter(event, proto::counter_event::counters);
    counter.add_uint32(proto::counter::id, counter_base_ + id);
    counter.add_double(proto::counter::double_value, value);
  });
  track.last_ns = ns;
}

}  // namespace drawmeter::report
