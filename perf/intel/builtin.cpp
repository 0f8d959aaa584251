#include "perf/intel/builtin.h"

namespace drawmeter::perf::intel {
namespace {

struct Builtin {
  const char* name;
  const char* haswell;  // The equation there, and from gen8 on; null where there is none.
  const char* later;
  const char* units;
  const char* group;
  const char* description;
};

constexpr char elapsed[] = "GPU_TIME 0 READ 1000000000 UMUL $GpuTimestampFrequency UDIV";

// clang-format off
constexpr Builtin fixed_counters[] = {
    {"GpuTime", elapsed, elapsed, "ns", "GPU", "Time that the counters cover"},
    {"GpuCoreClocks", nullptr, "GPU_CLOCK 0 READ", "cycles", "GPU", "Core clock cycles"},
    {"AvgGpuCoreFrequency", nullptr, "$GpuCoreClocks 1000000000 UMUL $GpuTime UDIV", "hz", "GPU",
     "Mean core frequency"},
    {"GpuBusy", nullptr, "A 0 READ 100 UMUL $GpuCoreClocks FDIV", "percent", "GPU",
     "Share of the time in which the GPU had commands to run"},
    {"VsThreads", "A 5 READ", "A 1 READ", "threads", "EU Array/Vertex Shader",
     "Hardware threads of vertex shaders"},
    {"HsThreads", "A 10 READ", "A 2 READ", "threads", "EU Array/Hull Shader",
     "Hardware threads of tessellation control shaders"},
    {"DsThreads", "A 15 READ", "A 3 READ", "threads", "EU Array/Domain Shader",
     "Hardware threads of tessellation evaluation shaders"},
    {"GsThreads", "A 25 READ", "A 5 READ", "threads", "EU Array/Geometry Shader",
     "Hardware threads of geometry shaders"},
    {"PsThreads", "A 30 READ", "A 6 READ", "threads", "EU Array/Fragment Shader",
     "Hardware threads of fragment shaders"},
    {"CsThreads", "A 20 READ", "A 4 READ", "threads", "EU Array/Compute Shader",
     "Hardware threads of compute shaders"},
    {"RasterizedPixels", nullptr, "A 21 READ 4 UMUL", "pixels", "3D Pipe/Rasterizer",
     "Pixels rasterized"},
    {"HiDepthTestFails", "A 33 READ", "A 22 READ 4 UMUL", "pixels", "3D Pipe/Rasterizer",
     "Pixels that failed the hierarchical depth test"},
    {"EarlyDepthTestFails", "A 35 READ", "A 23 READ 4 UMUL", "pixels", "3D Pipe/Rasterizer",
     "Pixels that failed the early depth test"},
    {"SamplesKilledInPs", "A 36 READ", "A 24 READ 4 UMUL", "pixels", "3D Pipe/Fragment Shader",
     "Samples that fragment shaders discarded"},
    {"PixelsFailingPostPsTests", nullptr, "A 25 READ 4 UMUL", "pixels", "3D Pipe/Output Merger",
     "Pixels that failed a test after their shader"},
    {"AlphaTestFails", "A 37 READ", nullptr, "pixels", "3D Pipe/Output Merger",
     "Pixels that failed the alpha test"},
    {"PostPsStencilTestFails", "A 38 READ", nullptr, "pixels", "3D Pipe/Output Merger",
     "Pixels that failed the stencil test after their shader"},
    {"PostPsDepthTestFails", "A 39 READ A 36 READ USUB", nullptr, "pixels", "3D Pipe/Output Merger",
     "Pixels that failed the depth test after their shader"},
    {"SamplesWritten", "A 40 READ", "A 26 READ 4 UMUL", "pixels", "3D Pipe/Output Merger",
     "Samples written to render targets"},
    {"SamplesBlended", nullptr, "A 27 READ 4 UMUL", "pixels", "3D Pipe/Output Merger",
     "Samples blended into render targets"},
    {"SamplerTexels", nullptr, "A 28 READ 4 UMUL", "texels", "Sampler", "Texels asked of samplers"},
    {"SamplerTexelMisses", nullptr, "A 29 READ 4 UMUL", "texels", "Sampler",
     "Texels that missed the samplers' first cache"},
    {"ShaderMemoryAccesses", nullptr, "A 32 READ", "messages", "L3/Data Port",
     "Memory accesses of shaders"},
    {"ShaderAtomics", nullptr, "A 34 READ", "messages", "L3/Data Port",
     "Atomic accesses of shaders"},
    {"ShaderBarriers", nullptr, "A 35 READ", "messages", "EU Array/Barrier",
     "Barrier messages of shaders"},
};
// clang-format on

void add_shared_memory(Generation generation, std::vector<CounterText>& counters) {
  const std::string group = "L3/Data Port/SLM";
  if (generation == Generation::gen12_5) {
    counters.push_back({"SlmReads", "A 30 READ", "messages", group, "Reads of shared memory"});
    counters.push_back({"SlmWrites", "A 31 READ", "messages", group, "Writes to shared memory"});
    return;
  }
  counters.push_back(
      {"SlmBytesRead", "A 30 READ 64 UMUL", "bytes", group, "Bytes read from shared memory"});
  counters.push_back(
      {"SlmBytesWritten", "A 31 READ 64 UMUL", "bytes", group, "Bytes written to shared memory"});
}

void add_execution_units(Generation generation, std::vector<CounterText>& counters) {
  // Gen12 spreads each over four counters.
  const int width = generation == Generation::gen12 ? 4 : 1;
  const auto add = [&](const char* name, int nth, const char* scale, const char* description) {
    std::string sum = "0";
    for (int i = 0; i < width; ++i)
      sum += " A " + std::to_string(7 + nth * width + i) + " READ UADD";
    counters.push_back({name, sum + scale + " $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV",
                        "percent", "EU Array", description, true});
  };
  add("EuActive", 0, "", "Share of the time in which execution units executed");
  add("EuStall", 1, "", "Share of the time in which execution units had threads, all stalled");
  if (generation < Generation::gen12) return;
  add("EuThreadOccupancy", 2, " 8 UMUL $EuThreadsCount UDIV", "Share of the thread slots in use");
}

RegistersText builtin_registers(Generation generation) {
  if (generation == Generation::haswell) {
    return {boolean_list, {{0x2724, 0x800000}, {0x2720, 0}, {0x2714, 0x800000}, {0x2710, 0}}};
  }
  // The kernel wants at least one register of those that it allows. This is OAG_OASTARTTRIG1.
  if (generation == Generation::xe2) return {boolean_list, {{0xd900, 0}}};
  constexpr uint32_t addresses[] = {0xe458, 0xe558, 0xe658, 0xe758, 0xe45c, 0xe55c, 0xe65c};
  std::vector<uint32_t> values = {0x5004, 0x10003, 0x12011, 0x15014, 0x51050, 0x53052, 0x222222};
  if (generation == Generation::gen12) {
    values = {0x804704, 0xa04904, 0x805705, 0xa05905, 0x808708, 0xa08908, 0xffffffff};
  }
  if (generation == Generation::gen12_5) values = {0x5004, 0x3008, 0x11010, 0x50012, 0x52051};
  RegistersText flex{flex_list};
  for (size_t i = 0; i < values.size(); ++i) flex.registers.push_back({addresses[i], values[i]});
  return flex;
}

}  // namespace

SetText builtin_set(Generation generation, bool with_eus) {
  SetText set{.name = std::string(builtin_name),
              .description = "The counters that need no metric file",
              .uuid = std::string(builtin_uuid),
              .registers = {builtin_registers(generation)}};
  // Xe2 has no A counters, so those that read one turn out to be unavailable there.
  for (const Builtin& counter : fixed_counters) {
    const char* equation = generation == Generation::haswell ? counter.haswell : counter.later;
    if (!equation) continue;
    set.counters.push_back({counter.name, equation, counter.units, counter.group,
                            counter.description, counter.units == std::string_view("percent")});
  }
  if (generation == Generation::haswell) return set;
  add_shared_memory(generation, set.counters);
  if (with_eus) add_execution_units(generation, set.counters);
  return set;
}

std::vector<CounterText> side_counters() {
  const std::string hertz = " READ 50000000 UMUL GPU_TIME 0 READ 3 UMUL UDIV";
  return {
      {"SliceFrequency", "STREAM 0" + hertz, "hz", "Reports", "Mean frequency of the slices"},
      {"UnsliceFrequency", "STREAM 1" + hertz, "hz", "Reports",
       "Mean frequency of the part outside the slices"},
      {"TimerReports", "STREAM 2 READ", "events", "Reports", "Reports that the timer caused"},
      {"ContextSwitchReports", "STREAM 3 READ", "events", "Reports",
       "Reports that a context switch caused"},
      {"TriggerReports", "STREAM 4 READ", "events", "Reports", "Reports that a trigger caused"},
      {"PERFCNT1", "PERFCNT 0 READ", "events", "Query", "The first general-purpose counter"},
      {"PERFCNT2", "PERFCNT 1 READ", "events", "Query", "The second general-purpose counter"},
      {"CoreFrequency", "QUERY 0 READ", "hz", "Query", "Core frequency at the row's end"},
      {"CoreFrequencyChanged", "QUERY 1 READ", "mark", "Query",
       "1 if the frequency was another at the row's start"},
      {"QuerySplitOccurred", "QUERY 2 READ", "mark", "Query",
       "1 if another context ran during the row"},
  };
}

}  // namespace drawmeter::perf::intel
