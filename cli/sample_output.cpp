#include "cli/sample_output.h"

#include "measure/format/csv.h"
#include "report/write/perfetto.h"

namespace drawmeter::cli {

SampleRows::Sink csv_of_samples(std::span<const perf::Counter> columns, OutputFile& file) {
  std::string header = "start_ns,end_ns,context";
  for (const perf::Counter& column : columns) {
    header += ',' + format_text(column.name);
  }
  file.write(header + '\n');
  return [&file, line = std::vector<char>()](const SampleRow& row) mutable {
    line.resize((row.cells.size() + 3) * (perf::Value::longest_text + 1));
    char* end = line.data();
    const auto add = [&end](perf::Value value) {
      end = value.write(end);
      *end++ = ',';
    };
    add(perf::Value::integer(row.start_ns));
    add(perf::Value::integer(row.end_ns));
    add(row.context ? perf::Value::integer(*row.context) : perf::Value());
    for (const perf::Value cell : row.cells) add(cell);
    end[-1] = '\n';
    file.write({line.data(), end});
  };
}

SampleRows::Sink trace_of_samples(std::span<const perf::Counter> columns, OutputFile& file) {
  using report::PerfettoWriter;
  PerfettoWriter writer([&file](std::string_view bytes) { file.write(bytes); });
  std::vector<PerfettoWriter::CounterId> tracks;
  tracks.reserve(columns.size());
  for (const perf::Counter& column : columns) {
    tracks.push_back(writer.add_counter({column.name, std::string(name_of(column.unit)),
                                         column.additive(), column.description, column.group}));
  }
  return [writer, tracks](const SampleRow& row) mutable {
    for (size_t i = 0; i < tracks.size(); ++i) {
      if (!row.cells[i]) continue;
      writer.counter_value(tracks[i], row.start_ns, row.end_ns, row.cells[i].as_double());
    }
  };
}

}  // namespace drawmeter::cli
