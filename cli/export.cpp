// drawmeter export
#include <fmt/core.h>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/output_file.h"
#include "report/common/text.h"
#include "report/write/trace_export.h"

namespace drawmeter::cli {
namespace {

class ExportCommand final : public Command {
 public:
  Usage usage() override {
    return {.summary = "Turn a capture into a Perfetto trace",
            .arguments = {{"FILE", &file_, "", "a capture; - is stdin"},
                          {"-o,--output", &output_, "OUT", "the trace; - is stdout"},
                          {"--frames", &frames_, "A-B", "only frames A to B, both included"}},
            .examples = "Example:\n  drawmeter export game.csv -o game.pftrace"};
  }

  int run() override {
    const report::FrameRange frames = report::parse_frame_range(frames_.value_or(""));
    std::optional<ProgressBar> bar(std::in_place);
    report::Reader reader(file_, bar->callback());
    OutputFile trace(output_, file_);
    const auto [rows, warnings] =
        report::export_trace(reader, frames, [&](std::string_view bytes) { trace.write(bytes); });
    trace.finish();
    bar.reset();
    for (const std::string& warning : reader.warnings()) print_message(warning);
    for (const std::string& warning : warnings) print_message(warning);
    if (rows > 0 && !reader.timeline().has_cpu_clock()) {
      print_message("there is no .json with the CPU's clock, so the trace starts at 0");
    }
    print_message(fmt::format("wrote {} to {}; open it in Perfetto",
                              report::format_count(rows, "row"), output_));
    return exit_success;
  }

 private:
  std::string file_;
  std::string output_;
  std::optional<std::string> frames_;
};

}  // namespace

std::unique_ptr<Command> make_export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace drawmeter::cli
