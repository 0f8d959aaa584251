// drawmeter sample
#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstring>
#include <thread>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/sample_output.h"
#include "config/text.h"
#include "perf/intel/oa.h"
#include "perf/intel/replay.h"
#include "perf/sampled_sources.h"
#include "perf/selection.h"
#include "report/error.h"
#include "report/text.h"

namespace drawmeter::cli {
namespace {

volatile std::sig_atomic_t sampling_stopped = 0;

void stop_sampling_on_signals() {
  struct sigaction action {};
  action.sa_handler = [](int) { sampling_stopped = 1; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

std::optional<std::chrono::nanoseconds> time_argument(std::string_view option,
                                                      const std::optional<std::string>& text) {
  const auto time = text ? parse_time(*text) : std::nullopt;
  if (time || !text) return time;
  throw report::Refusal(fmt::format("bad {} '{}'; give a time with us, ms or s, as in {} 10ms",
                                    option, excerpt(*text), option));
}

std::set<uint32_t> parse_contexts(const std::string& list) {
  std::set<uint32_t> contexts;
  for (size_t start = 0, comma = 0; comma != std::string::npos; start = comma + 1) {
    comma = list.find(',', start);
    const std::string_view word = trim(std::string_view(list).substr(start, comma - start));
    const bool hex = word.starts_with("0x");
    const char* last = word.data() + word.size();
    uint32_t id = 0;
    const auto [end, error] = std::from_chars(word.data() + (hex ? 2 : 0), last, id, hex ? 16 : 10);
    if (error != std::errc{} || end != last) {
      throw report::Refusal(fmt::format(
          "bad --context '{}'; give numbers from the context column, as in --context 32,0x40",
          excerpt(word)));
    }
    contexts.insert(id);
  }
  return contexts;
}

perf::SampledSource the_sampled_source(const perf::Wishes& wishes) {
  if (!wishes.problems().empty()) throw report::Refusal(wishes.problems().front().text());
  const auto wanted = std::count_if(perf::source_specs.begin(), perf::source_specs.end(),
                                    [&](const auto& spec) { return wishes.wants(spec.name); });
  std::string names;
  for (const perf::SampledSource& source : perf::sampled_sources()) {
    if (wanted == 1 && wishes.wants(source.name)) return source;
    names.append(names.empty() ? "" : " or ").append(source.name);
  }
  throw report::Refusal("--counters must name one sampled source, " + names +
                        "; the others need a program, as in `drawmeter run -s counters=stats`");
}

class SampleCommand final : public Command {
 public:
  Usage usage() override {
    return {
        .summary = "Read the whole GPU's counters over time, with no program hooked",
        .arguments =
            {{"--counters", &counters_, "A+B", "SOURCE or SOURCE:NAME; oa if --from is given"},
             {"--period", &period_, "T", "a row's length: 100us, or with --from one per report"},
             {"--duration", &duration_, "T", "when to stop; at Ctrl-C if left out"},
             {"--metrics", &metrics_, "PATH", "an Intel metric XML file, or a folder of them"},
             {"--context", &contexts_, "ID,...", "keep only these hardware contexts' share"},
             {"--from", &from_, "REC", "read an i915-perf or xe-perf recording; - is stdin"},
             {"--record", &record_, "REC", "also write an i915-perf recording"},
             {"--devmem", &devmem_, "", "let adreno read registers through /dev/mem if it must"},
             {"-o,--output", &output_, "OUT",
              "CSV, or a trace if it ends in .pftrace; else stdout"}},
        .examples =
            "Examples:\n"
            "  drawmeter sample --counters oa:GpuBusy+oa:EuActive --period 100ms\n"
            "  drawmeter sample --counters oa --duration 2s --record gpu.rec -o gpu.pftrace\n"
            "  drawmeter sample --from gpu.rec --period 1ms -o gpu.csv"};
  }

  int run() override {
    const perf::Wishes wishes(counters_.value_or(from_ ? "oa" : ""));
    const perf::SampledSource source = the_sampled_source(wishes);
    const std::string output = output_.value_or("-");
    check_files(source.name, output);
    perf::SamplerRequest request{
        .names = wishes.of(source.name), .metrics = metrics_.value_or(""), .devmem = devmem_};
    request.period = time_argument("--period", period_)
                         .value_or(from_ ? std::chrono::nanoseconds() : request.period);
    const auto duration = time_argument("--duration", duration_);
    SampleRows::Setup setup{request.period};
    if (contexts_) setup.contexts = parse_contexts(*contexts_);

    stop_sampling_on_signals();
    OutputFile file(output, from_.value_or(""));
    if (record_) recording_.emplace(*record_, "");
    open(source, request);
    const auto format = output.ends_with(".pftrace") ? trace_of_samples : csv_of_samples;
    SampleRows rows(*sampler_, std::move(setup), format(sampler_->layout(), file));
    const std::optional<perf::Error> error =
        replay_ ? read_recording(rows, duration) : read_gpu(rows, duration, file);
    rows.flush();
    sampler_.reset();
    file.finish();
    if (recording_) recording_->finish();
    summarise(rows.counts());
    if (error) refuse(source.name, *error);
    return exit_fine;
  }

 private:
  using Duration = std::optional<std::chrono::nanoseconds>;

  void check_files(std::string_view source, const std::string& output) const {
    if ((from_ || record_) && source != "oa") {
      throw report::Refusal("recordings hold Intel's counters only; use --counters oa");
    }
    if (from_ && record_) throw report::Refusal("--from and --record exclude each other; give one");
    if (record_ == output) throw report::Refusal("--record and -o need a file each");
  }

  [[noreturn]] void refuse(std::string_view source, const perf::Error& error) const {
    throw report::Refusal(fmt::format("{}: {}", from_ ? *from_ : source, error.text()));
  }

  void open(const perf::SampledSource& source, const perf::SamplerRequest& request) {
    std::vector<perf::Error> notices;
    auto sampler = from_     ? open_replay(request, notices)
                   : record_ ? open_recorded(request, notices)
                             : source.open(request, notices);
    for (const perf::Error& notice : notices)
      say(fmt::format("{}: {}", source.name, notice.text()));
    if (!sampler) refuse(source.name, sampler.error());
    sampler_ = std::move(*sampler);
  }

  perf::Result<std::unique_ptr<perf::Sampler>> open_replay(const perf::SamplerRequest& request,
                                                           std::vector<perf::Error>& notices) {
    const auto file =
        std::make_shared<perf::Descriptor>(*from_ == "-" ? "/dev/stdin" : *from_, O_RDONLY);
    if (!*file) return perf::Error{std::strerror(errno), "check the path after --from"};
    auto replay = perf::intel::Replay::open(
        [file](std::span<std::byte> buffer) { return file->read(buffer.data(), buffer.size()); },
        request, notices);
    if (!replay) return replay.error();
    replay_ = replay->get();
    return std::unique_ptr<perf::Sampler>(std::move(*replay));
  }

  perf::Result<std::unique_ptr<perf::Sampler>> open_recorded(const perf::SamplerRequest& request,
                                                             std::vector<perf::Error>& notices) {
    auto kernel = perf::intel::Kernel::open(request.gpu);
    if (!kernel) return kernel.error();
    return open_oa(std::move(*kernel), request, notices, [this](perf::intel::Bytes bytes) {
      // The sampler's destructor writes too, so a failure must wait for finish().
      try {
        if (!recording_failure_) {
          recording_->write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
        }
      } catch (const report::Refusal& refusal) {
        recording_failure_ = refusal.what();
      }
    });
  }

  std::optional<perf::Error> read_recording(SampleRows& rows, Duration duration) {
    const auto is_enough = [&] { return duration && rows.covered() >= *duration; };
    std::optional<perf::Error> error;
    while (!error && !replay_->has_ended() && !is_enough() && !sampling_stopped) {
      error = replay_->read([&](const perf::Sample& sample) {
        if (!is_enough()) rows.add(sample);
      });
    }
    return error;
  }

  std::optional<perf::Error> read_gpu(SampleRows& rows, Duration duration, OutputFile& file) {
    const auto began = std::chrono::steady_clock::now();
    say(fmt::format("sampling {} every {:.1f} us{}", sampler_->layout().source,
                    static_cast<double>(sampler_->period().count()) / 1000,
                    duration ? "" : "; Ctrl-C ends it"));
    for (bool last = false; !last;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      last =
          sampling_stopped || (duration && std::chrono::steady_clock::now() >= began + *duration);
      if (auto error = sampler_->read([&](const perf::Sample& sample) { rows.add(sample); })) {
        return error;
      }
      file.flush();
      if (recording_failure_) throw report::Refusal(*recording_failure_);
    }
    return std::nullopt;
  }

  void summarise(const SampleRows::Counts& counts) const {
    if (recording_failure_) throw report::Refusal(*recording_failure_);
    if (counts.gaps > 0) {
      say(fmt::format("samples were lost in {}, whose cells are empty; try a longer --period",
                      report::counted(counts.gaps, "row")));
    }
    if (counts.interruptions > 0) {
      say(fmt::format("{} spanned a lost report; totals hold, but contexts may be mixed up there",
                      report::counted(counts.interruptions, "sample")));
    }
    if (contexts_ && counts.rows == counts.gaps) {
      std::string seen;
      for (const uint32_t id : counts.contexts) seen += fmt::format(" {}", id);
      say("none of those contexts ran; " + (seen.empty() ? "no sample named one" : "seen:" + seen));
    }
    if (output_) say(fmt::format("wrote {} to {}", report::counted(counts.rows, "row"), *output_));
  }

  std::optional<std::string> counters_, period_, duration_, metrics_, contexts_;
  std::optional<std::string> from_, record_, output_;
  bool devmem_ = false;
  std::optional<OutputFile> recording_;
  std::optional<std::string> recording_failure_;
  std::unique_ptr<perf::Sampler> sampler_;
  perf::intel::Replay* replay_ = nullptr;  // The sampler, with --from.
};

}  // namespace

Command& sample_command() {
  static SampleCommand command;
  return command;
}

}  // namespace drawmeter::cli
