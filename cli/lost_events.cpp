#include "cli/lost_events.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "base/os/shared_memory.h"
#include "base/os/standalone.h"
#include "cli/console.h"
#include "measure/output/capture_writer.h"
#include "report/common/text.h"
#include "report/common/user_error.h"
#include "report/read/sidecar.h"

namespace drawmeter::cli {
namespace {

// The capture of the process with this tally. After an exec the same pid has another.
std::optional<ListedCapture> capture_of(std::span<const RunNote> from_tally,
                                        const std::vector<ListedCapture>& captures) {
  for (const RunNote& note : from_tally.subspan(1)) {
    if (note.pid != from_tally.front().pid) continue;
    if (note.kind == RunNote::Kind::tally) break;
    const auto found = std::ranges::find(captures, note.number, &ListedCapture::inode);
    if (note.kind == RunNote::Kind::opened && found != captures.end()) return *found;
  }
  return std::nullopt;
}

// For a process that was gone before its first write. Returns the path, if it is a file.
std::optional<std::string> write_empty_capture(const Settings& settings, Tally& tally) {
  if (is_special_file(settings.options.file)) return std::nullopt;
  CaptureWriter writer(settings, tally);
  writer.note(RoundStart{.wants_file = true});
  return writer.is_open() ? std::optional(writer.file().path()) : std::nullopt;
}

void count_rows_in(const std::string& path, Tally& tally) {
  try {
    const report::Analysis analysis = analyse_file(path, {});
    tally.rows = analysis.total.rows;
    tally.frames = analysis.frames.size();
    tally.events_written = analysis.total.events;
  } catch (const UserError&) {
    // It has none.
  }
}

void write_counts(const std::string& path, const Tally& tally) {
  std::map<std::string, uint64_t> unmeasured;
  for (size_t i = 0; i < unmeasured_specs.size(); ++i) {
    if (tally.unmeasured[i] > 0)
      unmeasured[std::string(unmeasured_specs[i].key)] = tally.unmeasured[i];
  }
  const std::string sidecar = report::sidecar_path(path);
  const Result<std::string> text = os::read_file(sidecar, SIZE_MAX);
  const Result<void> written =
      text ? os::replace_file(
                 sidecar, report::sidecar_with_counts(*text, tally.rows, tally.frames, unmeasured))
           : text.error();
  if (!written) print_message(written.error().during("cannot update " + sidecar, "").text());
}

void close_capture(const RunNote& process, std::optional<std::string> path, Tally& tally,
                   const Options& options) {
  if (path && tally.is_writing && !options.cpu) count_rows_in(*path, tally);
  const uint64_t lost = tally.outstanding();
  // Other threads may go on submitting while a process ends.
  const Unmeasured reason = tally.has_ended ? Unmeasured::unfinished : Unmeasured::sudden_end;
  tally.count_unmeasured(reason, lost);
  if (lost > 0 && tally.rows == 0 && !tally.has_ended) {
    // Even its header may be missing, and the .json may be that of the capture before.
    Settings settings{options, {process.text, process.pid}};
    settings.options.file = path.value_or(expand_placeholders(options.file, settings.program));
    const auto sidecar = path ? report::read_sidecar(*path).sidecar : std::nullopt;
    if (!sidecar || sidecar->pid != static_cast<uint64_t>(process.pid)) {
      if (path) std::ofstream(*path).close();
      path = write_empty_capture(settings, tally);
    }
  }
  if (path) {
    // It may have been in the middle of replacing that file.
    os::remove_file(fmt::format("{}.{}.tmp", report::sidecar_path(*path), process.pid));
    write_counts(*path, tally);
  }
  if (lost == 0 || options.quiet || tally.has_ended) return;
  print_message(fmt::format("{} of '{}' unmeasured (sudden_end): {}",
                            report::format_count(lost, "event"), report::printable(process.text),
                            unmeasured_specs[static_cast<size_t>(reason)].explanation));
}

}  // namespace

LostEvents::LostEvents() {
  const os::SharedMemory memory = os::make_shared_memory(sizeof(SharedTallies));
  shared_ = static_cast<SharedTallies*>(memory.start);
  os::set_env(shared_tallies_variable, memory.name);
}

void LostEvents::count(const ScopedRunList& list, const Options& options,
                       const os::ExitStatus& status) const {
  const std::vector<RunNote> notes = list.notes();
  const std::vector<ListedCapture> captures = list.captures();
  for (auto note = notes.begin(); shared_ && note != notes.end(); ++note) {
    if (note->kind != RunNote::Kind::tally || note->number >= shared_->tallies.size()) continue;
    Tally& tally = shared_->tallies[note->number];
    if (tally.events == 0 || (tally.has_ended && tally.outstanding() == 0)) continue;
    const std::optional<ListedCapture> capture = capture_of({note, notes.end()}, captures);
    const std::optional<std::string> path = capture ? present_path(*capture) : std::nullopt;
    // In a sandbox its pid is another, so the lock is asked too.
    const auto is_it = [&](const os::RunningProcess& one) { return one.pid == note->pid; };
    const bool may_run = std::ranges::any_of(status.left_running, is_it) ||
                         (path ? is_being_written(*path)
                               : !status.left_running.empty() && os::is_running(note->pid));
    if (!may_run && (path || !capture)) close_capture(*note, path, tally, options);
  }
}

}  // namespace drawmeter::cli
