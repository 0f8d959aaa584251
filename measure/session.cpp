#include "measure/session.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "config/message.h"
#include "measure/files.h"
#include "measure/summary.h"

namespace drawmeter {
namespace {

using namespace std::chrono_literals;

// How long a drain or a flush goes on without progress.
constexpr std::chrono::milliseconds drain_patience = 2s;

}  // namespace

Session::Session(Settings settings)
    : settings_(std::move(settings)),
      budget_(options().buffer_size),
      collector_(settings_, tally_, budget_),
      worker_([this](bool awaited) { return collect(awaited); }),
      frames_(options()) {}

Session::~Session() {
  worker_.stop();
  while (!worker_.wait_until_stopped(drain_patience)) {
  }
}

void Session::switch_off(std::string_view why) noexcept {
  if (!why.empty() && !off_.exchange(true)) {
    cut_short_ = true;
    say(why);
  }
  off_ = true;
  over_ = true;
  stamping_ = FrameClock::Stamping::none;
}

void Session::say_once(const std::string& text) {
  std::unique_lock lock(mutex_);
  const bool is_new = said_.insert(text).second;
  lock.unlock();
  if (is_new) say(text);
}

bool Session::attach() {
  if (off_) return false;
  const std::lock_guard lock(mutex_);
  std::string error = started_ ? "" : start();
  if (const int failure = error.empty() ? worker_.start() : 0) {
    error = "cannot start a thread: " + error_text(failure) + "; raise `ulimit -u`";
  }
  if (!error.empty()) {
    switch_off(error + " (measuring is off)");
    return false;
  }
  started_ = true;
  ++attached_;
  publish_stamping();
  return true;
}

std::string Session::start() {
  std::string error = collector_.check_output();
  if (error.empty() && !options().control.empty()) error = control_.open(options().control);
  if (!error.empty() || options().shaders.empty()) return error;
  const int failure = make_folders(options().shaders);
  if (failure == 0) return {};
  return "cannot use shaders=" + options().shaders + ": " + error_text(failure) +
         "; choose a folder that you can write to";
}

std::shared_ptr<Queue> Session::add_queue(QueueInfo info) {
  std::shared_ptr<Sampling> sampling = samplers_.open(*this, info);
  if (sampling) info.counters.add(sampling->layout());
  auto queue = std::make_shared<Queue>(std::move(info), std::move(sampling), tally_, budget_);
  const std::lock_guard lock(mutex_);
  queues_.push_back(queue);
  mail_.new_queues.push_back(queue);
  return queue;
}

void Session::detach(std::span<const std::shared_ptr<Queue>> queues) {
  if (forked_) return;
  // Whatever happens, they must let go of the driver's objects.
  guarded(*this, [&] { drain(queues, StampSource::Driver::may_be_called); });
  close(queues);
  {
    const std::lock_guard lock(mutex_);
    --attached_;
  }
  flush();
  const std::lock_guard lock(mutex_);
  if (attached_ == 0) worker_.stop();
}

uint64_t Session::current_frame() {
  const std::lock_guard lock(mutex_);
  return frames_.frame();
}

void Session::signal(FrameClock::Signal signal) {
  if (is_over()) return;
  const std::lock_guard lock(mutex_);
  signal_locked(signal, monotonic_ns());
}

void Session::signal_locked(FrameClock::Signal signal, uint64_t now_ns) {
  if (!frames_.ends_frame(signal, now_ns)) return;
  poll_control();
  // Frame 0 has no boundary at its start, and holds the program's loading.
  const std::chrono::nanoseconds length(now_ns - std::exchange(frame_began_ns_, now_ns));
  if (options().hitch && frames_.capturing() && frames_.frame() > 0 && length > options().hitch) {
    mail_.slow_frames.push_back(frames_.frame());
  }
  frames_.next_frame();
  publish_stamping();
}

void Session::add_window() {
  const std::lock_guard lock(mutex_);
  frames_.add_window();
}

void Session::remove_window() {
  const std::lock_guard lock(mutex_);
  frames_.remove_window();
}

void Session::poll_control() {
  if (const std::optional<int64_t> command = control_.poll()) frames_.command(*command);
}

void Session::publish_stamping() {
  const FrameClock::Stamping stamping = off_ ? FrameClock::Stamping::none : frames_.stamping();
  over_ = stamping == FrameClock::Stamping::none;
  const bool only_counts = options().cpu || collector_.writer().failed();
  stamping_ = only_counts ? FrameClock::Stamping::none : stamping;
}

void Session::save_shader(const std::string& file_name, std::string_view code) {
  if (off_) return;
  const std::lock_guard lock(mutex_);
  if (saved_shaders_.insert(file_name).second) {
    mail_.shaders.push_back({file_name, std::string(code)});
  }
}

Session::Frame Session::frame_for_submission() {
  if (is_over()) return {.number = Queue::no_frame};
  const std::lock_guard lock(mutex_);
  const uint64_t now = monotonic_ns();
  signal_locked(FrameClock::Signal::time, now);
  return {frames_.frame(), frames_.merge_until(), now, frames_.capturing() && !options().cpu,
          collector_.writer().failed()};
}

void Session::note_work(const Frame& frame) {
  if (frame.number == Queue::no_frame) return;
  std::unique_lock lock(mutex_);
  frames_.note_work(frame.now_ns);
  const bool is_first = !std::exchange(saw_work_, true);
  wants_file_ = true;
  lock.unlock();
  if (is_first || (frame.captured && budget_.pressing())) worker_.wake();
}

void Session::log(CpuRow& row) {
  if (is_over()) return;
  {
    const std::lock_guard lock(mutex_);
    saw_work_ = wants_file_ = true;
    if (!frames_.capturing()) return;
    row.frame = frames_.frame();
    if (row.batch == 0) row.batch = take_batch_numbers(1);
    tally_.events += row.events;
    if (!budget_.take(1)) return tally_.count_unmeasured(Unmeasured::buffer_full, row.events);
    mail_.cpu_rows.push_back(row);
  }
  worker_.wake();
}

Session::Queues Session::open_queues() {
  const std::lock_guard lock(mutex_);
  return queues_;
}

std::chrono::microseconds Session::collect(bool awaited) noexcept {
  constexpr auto usual_pause = 40ms, pause_while_sampling = 8ms, pause_under_pressure = 1ms;
  try {
    size_t harvested = 0;
    for (const auto& queue : open_queues()) harvested += queue->harvest(exiting_);
    Collector::Round round{.urgent = awaited};
    {
      const std::lock_guard lock(mutex_);
      poll_control();
      signal_locked(FrameClock::Signal::time, monotonic_ns());
      publish_stamping();
      round.mail = std::exchange(mail_, {});
      round.frame = frames_.frame();
      round.capturing = frames_.capturing();
      round.over = is_over();
      round.wants_file = wants_file_;
      round.complete = (attached_ == 0 || finished_) && !cut_short_;
    }
    if (collector_broke_) return usual_pause;
    collector_.run(std::move(round));
    // Once there is a capture, what is missing from it goes on being counted.
    if (collector_.writer().failed() && !collector_.writer().is_open()) switch_off("");
    if (harvested > 0 && budget_.pressing()) return pause_under_pressure;
    if (collector_.is_sampling()) return pause_while_sampling;
  } catch (const std::exception&) {
    // It stopped halfway through something, and no later row could be trusted.
    collector_broke_ = true;
    switch_off(out_of_memory_message);
  }
  return usual_pause;
}

void Session::drain(std::span<const std::shared_ptr<Queue>> queues, StampSource::Driver driver) {
  const std::atomic<bool> keep_out(driver == StampSource::Driver::must_not_be_called);
  size_t least_pending = std::numeric_limits<size_t>::max();
  auto deadline = std::chrono::steady_clock::now();
  for (;; std::this_thread::sleep_for(1ms)) {
    size_t pending = 0;
    for (const auto& queue : queues) {
      queue->harvest(keep_out);
      if (!queue->info().polled_by_owner) pending += queue->pending();
    }
    const auto now = std::chrono::steady_clock::now();
    if (pending < least_pending) deadline = now + drain_patience;
    least_pending = std::min(least_pending, pending);
    if (pending == 0 || now >= deadline) return;
  }
}

void Session::close(std::span<const std::shared_ptr<Queue>> queues) {
  for (const auto& queue : queues) {
    queue->abandon(Unmeasured::unfinished);
    queue->close();
    const std::lock_guard lock(mutex_);
    std::erase(queues_, queue);
  }
}

bool Session::flush() {
  const uint64_t ticket = worker_.request_round();
  // An output that has not moved since it was last given up on is not waited for again.
  uint64_t progress = stalled_at_;
  for (;;) {
    const uint64_t settled = tally_.events_written + tally_.events_passed_over + tally_.rows;
    const bool moved = std::exchange(progress, settled) != settled;
    if (worker_.wait_for_round(ticket, moved ? drain_patience : 0ms)) return true;
    if (!moved) break;
  }
  stalled_at_ = progress;
  return false;
}

void Session::begin_exit(StampSource::Driver driver) {
  if (forked_ || !started_ || exiting_.exchange(true)) return;
  drain(open_queues(), driver);
}

void Session::finish() {
  if (forked_ || !started_) return;
  exiting_ = true;
  const Queues queues = open_queues();
  for (const auto& queue : queues) queue->harvest(exiting_);
  close(queues);
  Ending ending;
  {
    const std::lock_guard lock(mutex_);
    if (std::exchange(finished_, true)) return;
    // A launcher's probe must neither replace the real program's capture nor leave empty ones.
    wants_file_ |=
        !options().file.empty() && !settings_.file_has_placeholder && !collector_.output_exists();
    ending = {.saw_work = saw_work_, .frames_run = frames_.frame()};
  }
  const bool stalled = worker_.start() == 0 && !flush();
  worker_.stop();
  switch_off("");
  tally_.count_unmeasured(stalled ? Unmeasured::output_stalled : Unmeasured::out_of_memory,
                          tally_.outstanding());

  ending.opened = collector_.writer().is_open();
  if (ending.opened) ending.path = collector_.path();
  // The one line that says why is enough.
  if (options().quiet || (collector_.writer().failed() && !ending.opened)) return;
  for (const std::string& line : summary_lines(options(), tally_, ending)) say(line);
}

void Session::abandon_after_fork() noexcept {
  if (!started_) return;
  forked_ = true;
  switch_off("");
  // Else the child would keep the capture locked, and the FIFO open, after the parent has gone.
  collector_.close_output();
  control_.close();
}

}  // namespace drawmeter
