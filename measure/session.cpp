#include "measure/session.h"

#include "base/text.h"
#include "measure/output/summary.h"

namespace drawmeter {

void Session::switch_off(std::string_view why) {
  if (!frames_.stop(/*cut_short=*/true)) return;
  log_line(why);
  RunList::inherited().note(RunNote::Kind::obstacle, why);
}

bool Session::attach() {
  if (is_off()) return false;
  const std::lock_guard lock(mutex_);
  Result<void> ready = started_ ? Result<void>() : start();
  if (ready) ready = collector_.attach();
  if (!ready) switch_off(ready.error().text() + " (measuring is off)");
  if (ready) started_ = true;
  return static_cast<bool>(ready);
}

Result<void> Session::start() {
  if (options().stacks) calls_.take_stacks();
  Result<void> ready = collector_.capture().file().check();
  if (ready) ready = frames_.start();
  if (!ready || options().shaders.empty()) return ready;
  ready = os::make_folders(options().shaders);
  if (ready) return ready;
  return ready.error().during("cannot use shaders=" + options().shaders,
                              "choose a folder that you can write to");
}

std::shared_ptr<Queue> Session::add_queue(QueueInfo info) {
  std::shared_ptr<Sampling> sampling =
      frames_.is_over() ? nullptr : samplers_.open(options(), info);
  if (sampling) info.counters.add(sampling->layout());
  auto queue = std::make_shared<Queue>(std::move(info), std::move(sampling), tally_, budget_);
  collector_.add_queue(queue);
  return queue;
}

void Session::detach(Queues queues) {
  if (!abandoned_) collector_.detach(queues);
}

void Session::note_first_work() {
  collector_.want_file();
  saw_work_ = true;
}

void Session::note_work(const FrameControl::Frame& frame) {
  if (frame.number == Queue::no_frame) return;
  frames_.note_work(frame);
  if (!saw_work_) note_first_work();
  if (frame.captured && budget_.pressing()) collector_.wake();
}

void Session::log(CpuRow& row) {
  if (frames_.is_over()) return;
  if (!saw_work_) note_first_work();
  const std::lock_guard lock(mutex_);  // Keeps the rows in the order of their frames.
  const auto [frame, captured] = frames_.current();
  if (!captured) return;
  row.frame = frame;
  if (row.batch == 0) row.batch = frames_.take_batch_numbers(1);
  tally_.events += row.events;
  if (!budget_.take(1)) return tally_.count_unmeasured(Unmeasured::buffer_full, row.events);
  collector_.post(row);
  collector_.wake();
}

void Session::begin_exit(StampSource::Driver driver) {
  if (!abandoned_ && started_) collector_.begin_exit(driver);
}

void Session::finish() {
  if (abandoned_ || !started_ || finished_.exchange(true)) return;
  // A launcher's probe must neither replace the real program's capture nor leave empty ones.
  if (!options().file.empty() && !settings_.file_has_placeholder && !has_forked_ &&
      !collector_.capture().file().exists() && RunList::inherited().path().empty()) {
    collector_.want_file();
  }
  const uint64_t frames_run = frames_.current().first;
  const bool stalled = !collector_.finish();
  frames_.stop();
  tally_.count_unmeasured(stalled ? Unmeasured::output_stalled : Unmeasured::out_of_memory,
                          tally_.outstanding());
  tally_.has_ended = 1;
  summarise(frames_run);
}

void Session::summarise(uint64_t frames_run) {
  const CaptureWriter& capture = collector_.capture();
  const RunList list = RunList::inherited();
  if (!capture.is_open() && (capture.failed() || frames_.was_cut_short())) {
    list.note(RunNote::Kind::obstacle,
              "measuring failed in '" + settings_.program.name + "'; see its message above");
  }
  // The one line that says why is enough. And only `run` knows whether another process had work.
  if (options().quiet || (capture.failed() && !capture.is_open())) return;
  if (!saw_work_ && list.is_open()) return;
  // An exec may fail.
  if (const uint64_t events = tally_.events; summarised_events_.exchange(events) == events) return;
  Ending ending{.opened = capture.is_open(), .saw_work = saw_work_, .frames_run = frames_run};
  ending.has_forked = has_forked_;
  ending.was_cut_short = frames_.was_cut_short();
  if (ending.opened) ending.path = capture.file().path();
  ending.is_gone = ending.opened && capture.file().is_regular() && !os::file_info(ending.path);
  for (const std::string& line : summary_lines(options(), tally_, ending)) log_line(line);
}

void Session::hold() {
  if (started_ && !finished_ && collector_.hold()) tally_.has_ended = 1;
}

void Session::resume() {
  tally_.has_ended = 0;
  collector_.resume();
}

void Session::abandon() {
  abandoned_ = true;
  frames_.stop();
}

void Session::abandon_at_exit() {
  abandon();
  const uint64_t lost = tally_.outstanding();
  if (!started_ || finished_.exchange(true) || lost == 0 || RunList::inherited().is_open()) return;
  log_line(
      "the program ended in a way that drawmeter could not see, so the capture lacks its last " +
      counted(lost, "event") + "; end the capture sooner, with count=");
}

}  // namespace drawmeter
