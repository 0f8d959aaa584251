#include "measure/output/calls_writer.h"

#include "base/os/log.h"
#include "measure/format/csv.h"
#include "measure/output/cursor.h"
#include "measure/output/tag_columns.h"

namespace drawmeter {
namespace {

void append_number(TextBuffer& text, uint64_t number, std::string_view after) {
  Cursor cursor(text.reserve(Cursor::longest_number + after.size()));
  cursor.number(number);
  cursor.text(after);
  text.extend_to(cursor.end());
}

// Each word is followed by a space. None needs quotes.
void append_name(TextBuffer& text, const CallLine& line) {
  const ApiCall& call = line.call;
  if (call.summed > 0) append_number(text, call.summed, " calls ");
  if (call.kind == CallKind::submit && call.batches > 0) {
    text.append("batch ");
    if (call.batches > 1) append_number(text, call.first_batch, "-");
    append_number(text, call.first_batch + call.batches - 1, " ");
  }
  for (size_t i = 0; i < call.shader_count; ++i) text.append(format_hash(call.shaders[i]) + ' ');
  if (call.cached) text.append("cached ");
  for (const ThreadTime& other : line.other_threads) {
    append_number(text, other.thread, ":");
    append_number(text, other.cpu_ns, " ");
  }
  if (line.ready_ns == 0) return;
  text.append(ready_word);
  text.append(":");
  append_number(text, line.ready_ns, " ");
}

[[gnu::flatten]] void format_call(TextBuffer& text, const CallLine& line) {
  const ApiCall& call = line.call;
  const std::string_view kind = call_kind_names[static_cast<size_t>(call.kind)];
  const std::string_view function = call.function;
  Cursor cursor(text.reserve(6 * Cursor::longest_number + kind.size() + function.size() + 8));
  const auto number = [&](uint64_t value, bool is_known = true) {
    if (is_known) cursor.number(value);
    cursor.letter(',');
  };
  number(call.start_ns);
  number(call.end_ns);
  number(call.cpu_ns, call.cpu_ns != ApiCall::unknown);
  number(call.frame);
  number(call.thread);
  for (const std::string_view word : {kind, function}) {
    cursor.text(word);
    cursor.letter(',');
  }
  number(call.bytes, call.bytes != 0);
  text.extend_to(cursor.end());
  append_name(text, line);
  if (text.text().back() == ' ') text.cut_to(text.size() - 1);
}

}  // namespace

void CallsWriter::open_beside(const OutputFile& capture, bool is_whole) {
  wanted_ &= is_whole && capture.is_regular();
  if (!capture.is_regular()) return;
  const std::string path = capture.path() + std::string(calls_extension);
  // An earlier capture's calls must not pass for this one's.
  os::remove_file(path);
  if (!wanted_) return;
  Result<void> opened = file_.emplace(path).open_beside(capture);
  if (opened) opened = file_->write(std::string(calls_header) + (has_sites_ ? ",site\n" : "\n"));
  if (!opened) give_up(opened.error());
}

void CallsWriter::note(const Record& record) {
  if (const auto* line = std::get_if<CallLine>(&record)) add_line(*line);
  if (std::holds_alternative<RoundEnd>(record)) write();
}

void CallsWriter::add_line(const CallLine& line) {
  constexpr size_t most_bytes_kept = 8 << 20;
  if (!wanted_ && !file_) return;
  const uint64_t calls = std::max<uint64_t>(line.call.summed, 1);
  if (lines_.size() >= most_bytes_kept) {
    tally_.calls_dropped += calls;
    return;
  }
  format_call(lines_, line);
  if (has_sites_) append_tag(lines_, line.call.site);
  lines_.append("\n");
  calls_ += calls;
  if (file_ && lines_.size() > file_->chunk_size()) write();
}

void CallsWriter::write() {
  if (!file_ || lines_.size() == 0) return;
  if (wanted_) {
    if (const Result<void> written = file_->write(lines_.text()); !written)
      give_up(written.error());
  }
  if (!wanted_) tally_.calls_dropped += calls_;
  lines_.cut_to(0);
  calls_ = 0;
}

void CallsWriter::give_up(const Error& error) {
  log_line(error.reason + "; fix that, or set nocalls (the capture goes on without its calls)");
  wanted_ = false;
}

}  // namespace drawmeter
