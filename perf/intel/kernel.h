// The kernel driver behind an Intel GPU: i915 or xe.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/os/file.h"
#include "perf/gpu.h"
#include "perf/intel/chip.h"
#include "perf/intel/metric_file.h"
#include "perf/intel/records.h"

namespace drawmeter::perf::intel {

class Kernel {
 public:
  virtual ~Kernel() = default;

  // Opens the render node of `gpu`, or of the first Intel GPU that matches `gpu`.
  static Result<std::unique_ptr<Kernel>> open(const GpuIdentity& gpu);

  const Chip& chip() const { return chip_; }
  virtual std::string_view name() const = 0;
  // The command streamer's clock.
  virtual std::optional<uint64_t> read_clock() const = 0;

  // Register configurations are known to the whole system, and outlive the process. Adding one
  // returns its id.
  virtual Result<int> add_config(std::string_view uuid, const Registers& registers) = 0;
  virtual void remove_config(uint64_t id) = 0;
  std::optional<uint64_t> find_config(std::string_view uuid) const;
  Result<int> replace_config(std::string_view uuid, const Registers& registers);
  // Whether the kernel describes a configuration at the offset where Mesa before 23.3 reads it.
  virtual bool suits_old_mesa(uint64_t /*config*/) const { return false; }

  // A stream reports every 2^(exponent + 1) ticks of the reports' clock. It never blocks.
  virtual Result<os::File> open_stream(uint64_t config, uint32_t exponent) = 0;
  // Opens one and closes it.
  Result<void> try_stream(uint64_t config);
  // Adds a notice if an open stream slows the GPU down.
  virtual void warn_of_slowdown(std::vector<Error>& /*notices*/) const {}
  // Reports a second that need no capability.
  virtual std::optional<uint64_t> rate_limit() const = 0;
  // Delivers what one read into `buffer` gives. Fails with EAGAIN if there is nothing for now.
  virtual Result<void> read_stream(const os::File& stream, std::span<std::byte> buffer,
                                   const RecordSink& sink) = 0;

  // Adds the action that failed, and a remedy, to an error from the calls above.
  Error explain(const Error& error, const std::string& action) const;

 protected:
  Kernel(os::File device, std::string card) : device_(std::move(device)), card_(std::move(card)) {}

  const os::File& device() const { return device_; }
  // A frequency from the card's folder in sysfs; 0 if it has no such file.
  uint64_t hertz_in(const std::string& file) const;

 private:
  // All but the platform, of which it may give the generation. Nothing if the kernel is too old to
  // tell.
  virtual std::optional<Chip> describe() const = 0;
  virtual std::string_view paranoid_sysctl() const = 0;

  static Result<std::unique_ptr<Kernel>> open_node(const std::string& path);

  os::File device_;
  std::string card_;
  Chip chip_;
};

std::unique_ptr<Kernel> make_i915(os::File device, std::string card);
std::unique_ptr<Kernel> make_xe(os::File device, std::string card);

// By how many bits the reports' clock is ahead of the command streamer's.
inline uint32_t shift_between(uint64_t report_hz, uint64_t timestamp_hz) {
  if (timestamp_hz == 0 || report_hz <= timestamp_hz) return 0;
  return std::bit_width((report_hz + timestamp_hz / 2) / timestamp_hz) - 1;
}

inline uint64_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

}  // namespace drawmeter::perf::intel
