// drawmeter sample
#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "base/os/standalone.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/sample_output.h"
#include "perf/intel/oa.h"
#include "perf/intel/replay.h"
#include "perf/sampled_sources.h"
#include "perf/selection.h"
#include "report/common/text.h"
#include "report/common/user_error.h"

namespace drawmeter::cli {
namespace {

std::optional<std::chrono::nanoseconds> time_argument(std::string_view option,
                                                      const std::optional<std::string>& text) {
  const auto time = text ? parse_time(*text) : std::nullopt;
  if (time || !text) return time;
  throw UserError(fmt::format("bad {} '{}'; give a time with us, ms or s, as in {} 10ms", option,
                              excerpt(*text), option));
}

std::set<uint32_t> parse_contexts(const std::string& list) {
  std::set<uint32_t> contexts;
  for (size_t start = 0, comma = 0; comma != std::string::npos; start = comma + 1) {
    comma = list.find(',', start);
    const std::string_view item = trim(std::string_view(list).substr(start, comma - start));
    const std::optional<uint32_t> id = parse_hex_or_decimal<uint32_t>(item);
    if (!id) {
      throw UserError(fmt::format(
          "bad --context '{}'; give numbers from the context column, as in --context 32,0x40",
          excerpt(item)));
    }
    contexts.insert(*id);
  }
  return contexts;
}

std::vector<UserFormula> parse_formulas(std::span<const std::string> definitions) {
  std::vector<UserFormula> formulas;
  for (const std::string& definition : definitions) {
    if (const Result<void> added = UserFormula::add_to(formulas, definition); !added)
      throw UserError(added.error());
  }
  for (const UserFormula& formula : formulas) {
    if (!formula.uses_counts) continue;
    throw UserError(fmt::format(
        "bad formula '{}': a sample has no count or event_count; use counters and time_us",
        formula.name));
  }
  return formulas;
}

std::vector<perf::UserColumn> bind_formulas(std::span<const UserFormula> formulas,
                                            const perf::Layout& layout) {
  std::vector<std::string> headings;
  headings.reserve(layout.columns.size());
  for (const perf::Column& column : layout.columns) headings.push_back(layout.heading(column));
  std::vector<perf::UserColumn> columns;
  std::vector<Error> notices;
  for (const UserFormula& formula : formulas) columns.emplace_back(formula, headings, notices);
  for (const Error& notice : notices) print_message(notice.text());
  return columns;
}

std::vector<perf::Counter> columns_of(const perf::Layout& layout,
                                      std::span<const perf::UserColumn> formulas) {
  std::vector<perf::Counter> columns;
  for (const perf::Column& column : layout.columns)
    columns.emplace_back(column.counter).name = layout.heading(column);
  for (const perf::UserColumn& column : formulas)
    columns.emplace_back(column.counter()).name = column.formula().heading();
  return columns;
}

perf::SampledSource find_sampled_source(const perf::CounterRequest& selection) {
  if (!selection.problems().empty()) throw UserError(selection.problems().front());
  const auto wanted = std::count_if(perf::source_specs.begin(), perf::source_specs.end(),
                                    [&](const auto& spec) { return selection.wants(spec.name); });
  std::string names;
  for (const perf::SampledSource& source : perf::sampled_sources()) {
    if (wanted == 1 && selection.wants(source.name)) return source;
    report::append_part(names, " or ", source.name);
  }
  throw UserError("--counters must name one sampled source, " + names +
                  "; the others need a program, as in `drawmeter run -s counters=stats`");
}

class SampleCommand final : public Command {
 public:
  Usage usage() override {
    return {
        .summary = "Read the whole GPU's counters over time, without hooking a program",
        .arguments =
            {{"--counters", &counters_, "A+B", "SOURCE or SOURCE:NAME; oa if --from is given"},
             {"--formula", &formulas_, "NAME=EXPR",
              "a column user:NAME, from counters and time_us; repeatable"},
             {"--period", &period_, "T", "time per row (default: 100us; with --from, one report)"},
             {"--duration", &duration_, "T", "how long to sample (default: until Ctrl-C)"},
             {"--metrics", &metrics_, "PATH",
              "an Intel or Adreno metric file, or a folder of them"},
             {"--context", &contexts_, "ID,...", "count only these hardware contexts"},
             {"--from", &from_, "REC", "read an i915-perf or xe-perf recording; - is stdin"},
             {"--record", &record_, "REC", "also write an i915-perf recording"},
             {"--devmem", &devmem_, "", "let adreno read registers through /dev/mem if it must"},
             {"-o,--output", &output_, "OUT",
              "CSV, or a trace if it ends in .pftrace (default: stdout)"}},
        .examples =
            "Examples:\n"
            "  drawmeter sample --counters oa:GpuBusy+oa:EuActive --period 100ms\n"
            "  drawmeter sample --counters oa --duration 2s --record gpu.rec -o gpu.pftrace\n"
            "  drawmeter sample --from gpu.rec --period 1ms -o gpu.csv"};
  }

  int run() override {
    const std::vector<UserFormula> formulas = parse_formulas(formulas_);
    const perf::CounterRequest selection(
        with_operands(counters_.value_or(from_ ? "oa" : ""), formulas));
    const perf::SampledSource source = find_sampled_source(selection);
    const std::string output = output_.value_or("-");
    check_files(source.name, output);
    perf::SamplerRequest request{
        .names = selection.of(source.name), .metrics = metrics_.value_or(""), .devmem = devmem_};
    request.period = time_argument("--period", period_)
                         .value_or(from_ ? std::chrono::nanoseconds() : request.period);
    const auto duration = time_argument("--duration", duration_);
    SampleRows::Setup setup{request.period};
    if (contexts_) setup.contexts = parse_contexts(*contexts_);

    os::catch_interrupts();
    OutputFile file(output, from_.value_or(""));
    if (record_) recording_.emplace(*record_, "");
    open(source, request);
    const auto format = output.ends_with(".pftrace") ? trace_of_samples : csv_of_samples;
    setup.formulas = bind_formulas(formulas, sampler_->layout());
    const SampleRows::Sink sink = format(columns_of(sampler_->layout(), setup.formulas), file);
    SampleRows rows(*sampler_, std::move(setup), sink);
    const Result<void> done =
        replay_ ? read_recording(rows, duration) : read_gpu(rows, duration, file);
    rows.flush();
    sampler_.reset();
    file.finish();
    if (recording_) recording_->finish();
    summarise(rows.counts());
    if (!done) fail(source.name, done.error());
    return exit_success;
  }

 private:
  using Duration = std::optional<std::chrono::nanoseconds>;

  void check_files(std::string_view source, const std::string& output) const {
    if ((from_ || record_) && source != "oa") {
      throw UserError("recordings hold Intel's counters only; use --counters oa");
    }
    if (from_ && record_) throw UserError("--from and --record cannot be used together");
    if (record_ == output) throw UserError("--record and -o need different files");
  }

  [[noreturn]] void fail(std::string_view source, const Error& error) const {
    throw UserError(fmt::format("{}: {}", from_ ? *from_ : source, error.text()));
  }

  void open(const perf::SampledSource& source, const perf::SamplerRequest& request) {
    std::vector<Error> notices;
    auto sampler = from_     ? open_replay(request, notices)
                   : record_ ? open_recorded(request, notices)
                             : source.open(request, notices);
    for (const Error& notice : notices)
      print_message(fmt::format("{}: {}", source.name, notice.text()));
    if (!sampler) fail(source.name, sampler.error());
    sampler_ = std::move(*sampler);
  }

  Result<std::unique_ptr<perf::Sampler>> open_replay(const perf::SamplerRequest& request,
                                                     std::vector<Error>& notices) {
    input_ = os::open_input(*from_);
    if (!input_) return Error{input_.error().reason, "check the path after --from"};
    auto replay = perf::intel::Replay::open(
        [this](std::span<std::byte> buffer) { return input_->read(buffer.data(), buffer.size()); },
        request, notices);
    if (!replay) return replay.error();
    replay_ = replay->get();
    return std::unique_ptr<perf::Sampler>(std::move(*replay));
  }

  Result<std::unique_ptr<perf::Sampler>> open_recorded(const perf::SamplerRequest& request,
                                                       std::vector<Error>& notices) {
    auto kernel = perf::intel::Kernel::open(request.gpu);
    if (!kernel) return kernel.error();
    return open_oa(std::move(*kernel), request, notices, [this](perf::intel::Bytes bytes) {
      // The sampler's destructor writes too, so a failure must wait for finish().
      try {
        if (!recording_failure_) {
          recording_->write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
        }
      } catch (const UserError& error) {
        recording_failure_ = error.error;
      }
    });
  }

  Result<void> read_recording(SampleRows& rows, Duration duration) {
    const auto is_enough = [&] { return duration && rows.covered() >= *duration; };
    Result<void> done;
    while (done && !replay_->has_ended() && !is_enough() && !os::was_interrupted()) {
      done = replay_->read([&](const perf::Sample& sample) {
        if (!is_enough()) rows.add(sample);
      });
    }
    return done;
  }

  Result<void> read_gpu(SampleRows& rows, Duration duration, OutputFile& file) {
    const auto began = std::chrono::steady_clock::now();
    print_message(fmt::format("sampling {} every {:.1f} us{}", sampler_->layout().source,
                              static_cast<double>(sampler_->period().count()) / 1000,
                              duration ? "" : "; Ctrl-C ends it"));
    for (bool last = false; !last;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      last = os::was_interrupted() ||
             (duration && std::chrono::steady_clock::now() >= began + *duration);
      Result<void> done = sampler_->read([&](const perf::Sample& sample) { rows.add(sample); });
      if (!done) return done;
      file.flush();
      if (recording_failure_) throw UserError(*recording_failure_);
    }
    return {};
  }

  void summarise(const SampleRows::Counts& counts) const {
    if (recording_failure_) throw UserError(*recording_failure_);
    if (counts.gaps > 0) {
      print_message(
          fmt::format("samples were lost in {}, whose cells are empty; try a longer --period",
                      report::format_count(counts.gaps, "row")));
    }
    if (counts.interruptions > 0) {
      print_message(fmt::format(
          "{} spanned a lost report; totals are right, but contexts may be mixed up there",
          report::format_count(counts.interruptions, "sample")));
    }
    if (contexts_ && counts.rows == counts.gaps) {
      std::string seen;
      for (const uint32_t id : counts.contexts) seen += fmt::format(" {}", id);
      print_message("none of those contexts ran; " +
                    (seen.empty() ? "no sample named one" : "seen:" + seen));
    }
    if (output_)
      print_message(
          fmt::format("wrote {} to {}", report::format_count(counts.rows, "row"), *output_));
  }

  std::optional<std::string> counters_, period_, duration_, metrics_, contexts_;
  std::optional<std::string> from_, record_, output_;
  std::vector<std::string> formulas_;
  bool devmem_ = false;
  Result<os::File> input_ = os::File();  // With --from.
  std::optional<OutputFile> recording_;
  std::optional<Error> recording_failure_;
  std::unique_ptr<perf::Sampler> sampler_;
  perf::intel::Replay* replay_ = nullptr;  // The sampler, with --from.
};

}  // namespace

std::unique_ptr<Command> make_sample_command() { return std::make_unique<SampleCommand>(); }

}  // namespace drawmeter::cli
