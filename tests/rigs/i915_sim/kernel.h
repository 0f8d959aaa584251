// The kernel driver's objects and its ioctl handlers, which return a result or -errno.
#pragma once

#include <i915_drm.h>
#include <sys/stat.h>

#include <cerrno>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "streamer.h"

namespace i915_sim {

constexpr unsigned drm_major = 226, card_minor = 0, render_minor = 128;

// Batches are numbered from 1 as they are submitted. Job 0 is always finished.
using JobNumber = uint64_t;

struct Buffer {
  uint8_t* data = nullptr;
  uint64_t size = 0;
  std::optional<uint64_t> file_offset;  // In memory_file(); none for user pointers.
  uint32_t tiling = I915_TILING_NONE;
  JobNumber last_use = 0;
  ~Buffer();
};

struct Syncobj {
  std::map<uint64_t, JobNumber> fences;  // By timeline point; a binary one uses point 0.

  void attach(uint64_t point, JobNumber job);
  std::optional<JobNumber> fence_for(uint64_t point) const;
};

struct Job {
  std::shared_ptr<Context> context;
  std::vector<std::shared_ptr<Buffer>> buffers;
  AddressSpace memory;
  uint64_t start = 0;
};

template <class T>
class HandleTable {
 public:
  uint32_t add(std::shared_ptr<T> object) {
    objects_[++last_] = std::move(object);
    return last_;
  }
  std::shared_ptr<T> find(uint32_t handle) const {
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second;
  }
  uint32_t find_or_add(const std::shared_ptr<T>& object) {
    for (const auto& [handle, held] : objects_)
      if (held == object) return handle;
    return add(object);
  }
  int remove(uint32_t handle) { return objects_.erase(handle) ? 0 : -ENOENT; }

 private:
  std::map<uint32_t, std::shared_ptr<T>> objects_;
  uint32_t last_ = 0;
};

// One open() of a device node.
struct Client {
  HandleTable<Buffer> buffers;
  HandleTable<Syncobj> syncobjs;
  HandleTable<Context> contexts;
  std::shared_ptr<Context> default_context;

  std::shared_ptr<Context> context(uint32_t id) const {
    return id ? contexts.find(id) : default_context;
  }
};

template <class T>
T* user_pointer(uint64_t value) {
  return reinterpret_cast<T*>(static_cast<uintptr_t>(value));
}

// device.cpp
std::mutex& kernel_mutex();  // Held around every handler; taken before LockedGpu.
int memory_file();
int open_device(unsigned minor, int flags);
std::optional<unsigned> device_minor(int fd, const struct stat& status);
std::optional<int> device_ioctl(int fd, unsigned long request, void* argument);

// describe.cpp
int get_version(Client&, drm_version&);
int get_cap(Client&, drm_get_cap&);
int get_param(Client&, drm_i915_getparam&);
int get_aperture(Client&, drm_i915_gem_get_aperture&);
int read_register(Client&, drm_i915_reg_read&);
int query(Client&, drm_i915_query&);

// buffers.cpp
int create_buffer(Client&, drm_i915_gem_create&);
int wrap_user_memory(Client&, drm_i915_gem_userptr&);
int close_buffer(Client&, drm_gem_close&);
int get_map_offset(Client&, drm_i915_gem_mmap_offset&);
int set_tiling(Client&, drm_i915_gem_set_tiling&);
int get_tiling(Client&, drm_i915_gem_get_tiling&);
int buffer_busy(Client&, drm_i915_gem_busy&);
int wait_buffer(Client&, drm_i915_gem_wait&);
int set_domain(Client&, drm_i915_gem_set_domain&);
int advise_buffer(Client&, drm_i915_gem_madvise&);
int export_buffer(Client&, drm_prime_handle&);
int import_buffer(Client&, drm_prime_handle&);

// contexts.cpp
std::shared_ptr<Context> new_context();
int create_context(Client&, drm_i915_gem_context_create&);
int destroy_context(Client&, drm_i915_gem_context_destroy&);
int get_context_param(Client&, drm_i915_gem_context_param&);
int get_reset_stats(Client&, drm_i915_reset_stats&);
int execbuffer(Client&, drm_i915_gem_execbuffer2&);

// jobs.cpp
JobNumber submit_job(Job);
JobNumber last_job();
bool is_finished(JobNumber);
int make_sync_file(JobNumber);
void wake_waiters();
bool wait_until(int64_t deadline_ns, const std::function<bool()>&);  // Yields kernel_mutex().
std::thread start_thread(std::function<void()>);  // One that takes none of the program's signals.

// syncobjs.cpp
int create_syncobj(Client&, drm_syncobj_create&);
int destroy_syncobj(Client&, drm_syncobj_destroy&);
int reset_syncobjs(Client&, drm_syncobj_array&);
int signal_syncobjs(Client&, drm_syncobj_array&);
int signal_timelines(Client&, drm_syncobj_timeline_array&);
int query_timelines(Client&, drm_syncobj_timeline_array&);
int wait_syncobjs(Client&, drm_syncobj_wait&);
int wait_timelines(Client&, drm_syncobj_timeline_wait&);
int export_syncobj(Client&, drm_syncobj_handle&);
int import_syncobj(Client&, drm_syncobj_handle&);

// metric_sets.cpp
bool perf_restricted();  // perf_stream_paranoid is set and the caller lacks CAP_PERFMON.
MetricSet* find_metric_set(Gpu&, uint64_t id);
int add_metric_set(Client&, drm_i915_perf_oa_config&);
int remove_metric_set(Client&, uint64_t& id);
int query_metric_sets(const drm_i915_query_item&);

// perf_stream.cpp
struct StreamProperties {
  uint32_t context = no_context;
  bool sampling = false, hold_preemption = false, global_sseu = false, all_subslices = false;
  uint64_t metric_set = 0, format = 0, period = 0, poll_ns = 5'000'000;
};
int open_stream(Client&, drm_i915_perf_open_param&);
int start_stream(const StreamProperties&, uint32_t i915_flags);
bool is_stream(int fd);
int stream_ioctl(unsigned long request, void* argument);
ssize_t read_stream(int fd, void* buffer, size_t size);
// The stream stays open until the last of its descriptors is closed.
void add_stream_descriptor(int fd);
void close_stream(int fd);

// xe.cpp
std::optional<int> xe_ioctl(Client&, unsigned long request, void* argument);  // None: not xe's.
ssize_t xe_drain(OaUnit&, uint8_t* buffer, size_t size);
int xe_stream_status(void* argument);

}  // namespace i915_sim
