// msm's counter stream, PERFCNTR_CONFIG. While it is open, the kernel does not clear the counters.
#include <fcntl.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <vector>

#include "perf/adreno/msm.h"
#include "perf/adreno/msm_uapi.h"

namespace drawmeter::perf::adreno {
namespace {

constexpr size_t header_words = sizeof(uapi::PerfcntrSample) / sizeof(uint64_t);

size_t sample_size(size_t slots) { return (header_words + slots) * sizeof(uint64_t); }

// The FIFO holds half a second, so that a reader that is held up loses nothing.
uint32_t fifo_shift(size_t slots, std::chrono::nanoseconds period) {
  const size_t samples = std::chrono::milliseconds(500) / period + 16;
  return std::bit_width(samples * sample_size(slots));
}

class Stream final : public CounterStream {
 public:
  Stream(const Msm& msm, os::File fifo, size_t slots, size_t fifo_size)
      : fifo_(std::move(fifo)),
        slots_(slots),
        fifo_size_(fifo_size),
        words_((header_words + slots) * samples_per_read) {
    if (const std::optional<uint64_t> ticks = msm.param(MSM_PARAM_TIMESTAMP)) {
      origin = {*ticks, os::now_ns()};
    }
  }

  Result<void> read(const Sink& sink) override {
    auto* const bytes = reinterpret_cast<std::byte*>(words_.data());
    // The bound ends the call even if samples come faster than the sink takes them.
    for (size_t total = 0; total < fifo_size_;) {
      const Result<size_t> got = fifo_.read(bytes + held_, std::span(words_).size_bytes() - held_);
      if (got ? *got == 0 : got.error().code == EAGAIN) break;
      if (!got) return cannot("read the counter stream", got.error());
      total += *got;
      held_ += *got;
      const size_t used = deliver(sink);
      // A read stops where the FIFO wraps, which may be inside a sample.
      held_ -= used;
      std::memmove(bytes, bytes + used, held_);
    }
    return {};
  }

 private:
  static constexpr size_t samples_per_read = 128;

  // Returns the bytes that the whole samples took.
  size_t deliver(const Sink& sink) {
    const size_t samples = held_ / sample_size(slots_);
    const uint64_t cpu_ns = os::now_ns(os::Clock::since_boot);
    for (size_t i = 0; i < samples; ++i) {
      const uint64_t* sample = &words_[i * (header_words + slots_)];
      uapi::PerfcntrSample header{};
      std::memcpy(&header, sample, sizeof header);
      // The kernel numbers from 0 again after a suspend, and after the FIFO was full.
      const bool restarted = header.seqno == 0 || header.seqno != seqno_ + 1;
      seqno_ = header.seqno;
      sink({header.timestamp, cpu_ns, restarted}, {sample + header_words, slots_});
    }
    return samples * sample_size(slots_);
  }

  const os::File fifo_;
  const size_t slots_;
  const size_t fifo_size_;
  std::vector<uint64_t> words_;
  size_t held_ = 0;
  uint32_t seqno_ = 0;
};

// The slots, as PERFCNTR_CONFIG takes them.
class GroupList {
 public:
  explicit GroupList(std::span<const Slot> slots) : selectors_(slots.size()) {
    for (size_t i = 0; i < slots.size(); ++i) {
      const auto [group, selector] = slots[i].countable;
      selectors_[i] = selector;
      if (groups_.empty() || groups_.back() != group) {
        groups_.push_back(group);
        entries_.push_back({.countables = reinterpret_cast<uintptr_t>(&selectors_[i])});
        group->name.copy(entries_.back().name, sizeof entries_.back().name - 1);
      }
      entries_.back().nr_countables = ++asked_[group];
    }
  }

  uapi::PerfcntrConfig config() {
    return {.flags = uapi::perfcntr_stream | uapi::perfcntr_update,
            .nr_groups = static_cast<uint32_t>(entries_.size()),
            .groups = reinterpret_cast<uintptr_t>(entries_.data()),
            .group_stride = sizeof(uapi::PerfcntrGroup)};
  }

  // Where a group has too few, the kernel has written over our count how many are free.
  void note_shortages(FreeCounters& free) const {
    for (size_t i = 0; i < entries_.size(); ++i) {
      const uint32_t granted = entries_[i].nr_countables;
      if (granted < asked_.at(groups_[i])) free[groups_[i]] = granted;
    }
  }

 private:
  std::vector<uint32_t> selectors_;
  std::vector<const Group*> groups_;
  std::map<const Group*, uint32_t> asked_;
  std::vector<uapi::PerfcntrGroup> entries_;
};

Error stream_error(const Error& error) {
  const char* remedy = is_permission_error(error) ? "run as root, or with CAP_PERFMON"
                       : error.code == EBUSY || error.code == E2BIG
                           ? "stop the other profiler that is running"
                       : error.code == ENOMEM ? "ask for fewer counters"
                                              : "see `dmesg`";
  return cannot("open the counter stream", error, remedy);
}

class StreamBackend final : public Backend {
 public:
  explicit StreamBackend(std::shared_ptr<Msm> msm) : msm_(std::move(msm)) {}

  Hardware hardware() const override { return msm_->hardware(); }

  Result<std::unique_ptr<CounterStream>> start(std::span<const Slot> slots,
                                               std::chrono::nanoseconds period,
                                               FreeCounters& free) override {
    GroupList groups(slots);
    uapi::PerfcntrConfig config = groups.config();
    config.period = period.count();
    config.bufsz_shift = fifo_shift(slots.size(), period);
    const Result<int> opened = open_fifo(config, slots.size());
    if (!opened && opened.error().code == E2BIG) groups.note_shortages(free);
    if (!opened) return stream_error(opened.error());
    os::File fifo(*opened);
    if (fcntl(fifo.descriptor(), F_SETFL, O_NONBLOCK)) return stream_error(os::system_error(errno));
    return std::make_unique<Stream>(*msm_, std::move(fifo), slots.size(),
                                    size_t{1} << config.bufsz_shift);
  }

 private:
  // The kernel needs the FIFO in one piece of physical memory, which it may not have.
  Result<int> open_fifo(uapi::PerfcntrConfig& config, size_t slots) const {
    constexpr size_t fewest_samples = 16;
    for (;; --config.bufsz_shift) {
      Result<int> opened = msm_->node().ioctl(uapi::perfcntr_config, &config);
      const bool can_halve =
          size_t{1} << config.bufsz_shift > 2 * fewest_samples * sample_size(slots);
      if (opened || opened.error().code != ENOMEM || !can_halve) return opened;
    }
  }

  std::shared_ptr<Msm> msm_;
};

}  // namespace

std::unique_ptr<Backend> make_stream_backend(std::shared_ptr<Msm> msm) {
  uapi::PerfcntrConfig nothing{};
  const Result<int> probed = msm->node().ioctl(uapi::perfcntr_config, &nothing);
  if (!probed && !is_permission_error(probed.error())) return nullptr;
  return std::make_unique<StreamBackend>(std::move(msm));
}

}  // namespace drawmeter::perf::adreno
