// Turns finished executions into the capture. All of it runs on the collector thread.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/environment.h"
#include "measure/capture_writer.h"
#include "measure/hitch_filter.h"
#include "measure/output_file.h"
#include "measure/queue.h"
#include "measure/row_builder.h"
#include "measure/row_merger.h"
#include "measure/sampling.h"
#include "measure/sidecar.h"
#include "measure/tally.h"

namespace drawmeter {

struct SavedShader {
  std::string file_name;
  std::string code;
};

// What the program's threads have left for the collector since its last round.
struct Mail {
  std::vector<std::shared_ptr<Queue>> new_queues;
  std::vector<CpuRow> cpu_rows;
  std::vector<SavedShader> shaders;
  std::vector<uint64_t> slow_frames;
};

class Collector {
 public:
  // How things stood when the round began.
  struct Round {
    Mail mail;
    uint64_t frame = 0;
    bool capturing = false;
    bool over = false;  // No later frame can be captured.
    bool wants_file = false;
    bool complete = false;  // No device or context is left, or the process is ending.
    bool urgent = false;    // Someone waits for everything to be on the disk.
  };

  Collector(const Settings& settings, Tally& tally, RowBudget& budget);

  // Writes the executions that have been harvested.
  void run(Round round);
  bool is_sampling() const;

  // For any thread:
  std::string check_output() const { return file_.check(); }
  bool output_exists() const { return file_.exists(); }
  const CaptureWriter& writer() const { return writer_; }
  // Valid once the writer is open.
  const std::string& path() const { return file_.path(); }
  void close_output() noexcept { file_.close(); }

 private:
  // The stages that a queue's rows go through. A queue gets them, and its number, when first used.
  struct Stages {
    Stages(const Options& options, const Queue& queue, uint32_t number, RowSink& sink,
           RowBudget& budget);
    uint32_t number;
    RowMerger merger;
    std::unique_ptr<SampledRows> sampled;  // Null without sampled counters.
    RowBuilder builder;
  };

  struct Lane {
    std::shared_ptr<Queue> queue;
    std::unique_ptr<Stages> stages;
  };

  void read_mail(Mail& mail);
  void write_executions();
  void write(Lane& lane, const Execution& execution);
  std::vector<Sampling*> samplings() const;
  void settle(const Round& round);
  void update_sidecar(bool complete, bool at_once);

  const Options& options_;
  RowBudget& budget_;
  OutputFile file_;
  CaptureWriter writer_;
  std::optional<HitchFilter> hitch_filter_;
  Sidecar sidecar_;
  std::vector<Lane> lanes_;
  uint64_t sidecar_due_ns_ = 0;
  bool sidecar_says_complete_ = false;
  bool sidecar_failure_reported_ = false;
  bool shader_failure_reported_ = false;
};

}  // namespace drawmeter
