// Two scenes, the same in both APIs, whose frames take long for a known reason.
//
//   late --cause C     60 frames of 10 ms, of which frame 40 takes about 300 ms more. C is gpu,
//                      compile, first-use, allocate, upload, readback, wait, present, cpu, sleep,
//                      or none
//   limited --by L     60 frames of about 20 ms. L is gpu, cpu, sync, vsync or sleep
//
// `present` and `vsync` need a window. Each scene prints "thread TID", and `late` prints
// "late FRAME".
#pragma once

#include <pthread.h>
#include <unistd.h>
#include <xcb/xcb.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <stdexcept>
#include <string>
#include <thread>

namespace scenes::pacing {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

inline constexpr uint32_t frames = 60, late_frame = 40, unused_shaders = 6;
inline constexpr auto delay = 300ms, period = 20ms;

enum class Weight { light, as_period, as_delay };

inline void work_for(std::chrono::nanoseconds time) {
  const auto used = [] {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
  };
  for (const auto end = used() + time; used() < end;) {
  }
}

// The X server of a test has no display to wait for. So a second client grabs it, and the
// program's next round trip lasts until the grab ends.
class ServerGrab {
 public:
  ServerGrab() = default;
  ServerGrab(const ServerGrab&) = delete;
  ~ServerGrab() {
    if (releaser_.joinable()) releaser_.join();
    if (connection_) xcb_disconnect(connection_);
  }

  void hold_until(Clock::time_point end) {
    if (releaser_.joinable()) releaser_.join();
    if (!connection_) connection_ = xcb_connect(nullptr, nullptr);
    if (xcb_connection_has_error(connection_)) throw std::runtime_error("cannot open the display");
    free(xcb_request_check(connection_, xcb_grab_server_checked(connection_)));
    releaser_ = std::thread([this, end] {
      std::this_thread::sleep_until(end);
      xcb_ungrab_server(connection_);
      xcb_flush(connection_);
    });
  }

 private:
  xcb_connection_t* connection_ = nullptr;
  std::thread releaser_;
};

// An Api has these. It submits and waits only in draw(), finish() and wait_for_previous().
//   begin_frame(), draw(Weight), finish(), wait_for_previous(), end_frame()
//   blocks_in_acquire: whether it is begin_frame() that waits for the display, or end_frame()
//   make_unused_shaders(count), use_them_next()
//   compile(), allocate(), upload(), read_back(), wait_in_vain(time)
template <class Api>
void cause_delay(Api& api, const std::string& cause) {
  const auto repeat = [&](void (Api::*call)()) {
    for (const auto end = Clock::now() + delay; Clock::now() < end;) (api.*call)();
  };
  if (cause == "compile") return repeat(&Api::compile);
  if (cause == "allocate") return repeat(&Api::allocate);
  if (cause == "upload") return repeat(&Api::upload);
  if (cause == "readback") return repeat(&Api::read_back);
  if (cause == "first-use") return api.use_them_next();
  if (cause == "wait") return api.wait_in_vain(delay);
  if (cause == "cpu") return work_for(delay);
  if (cause == "sleep") return std::this_thread::sleep_for(delay);
  if (cause != "gpu" && cause != "present" && cause != "none") {
    throw std::invalid_argument("no such cause: " + cause);
  }
}

// Before the driver is loaded.
inline void prepare() {
  // Else a shader is compiled only in the first run.
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  pthread_setname_np(pthread_self(), "render");
  printf("thread %d\n", gettid());
}

template <class Api>
void late(const std::string& cause) {
  prepare();
  Api api;
  ServerGrab grab;
  if (cause == "first-use") api.make_unused_shaders(unused_shaders);
  for (uint32_t frame = 0; frame < frames; ++frame) {
    const bool is_late = frame == late_frame, blocks = is_late && cause == "present";
    if (blocks && Api::blocks_in_acquire) grab.hold_until(Clock::now() + delay);
    api.begin_frame();
    std::this_thread::sleep_for(period / 2);
    if (is_late) cause_delay(api, cause);
    api.draw(is_late && cause == "gpu" ? Weight::as_delay : Weight::light);
    api.finish();
    if (blocks && !Api::blocks_in_acquire) grab.hold_until(Clock::now() + delay);
    api.end_frame();
  }
  if (cause != "none") printf("late %u\n", late_frame);
}

template <class Api>
void limited(const std::string& by) {
  if (by != "gpu" && by != "cpu" && by != "sync" && by != "vsync" && by != "sleep") {
    throw std::invalid_argument("no such limit: " + by);
  }
  prepare();
  Api api;
  ServerGrab grab;
  const Clock::time_point start = Clock::now();
  const auto next_refresh = [&] { return start + ((Clock::now() - start) / period + 1) * period; };
  for (uint32_t frame = 0; frame < frames; ++frame) {
    api.begin_frame();
    if (by == "cpu" || by == "sync") work_for(period);
    if (by == "sleep") std::this_thread::sleep_for(period);
    api.draw(by == "gpu" || by == "sync" ? Weight::as_period : Weight::light);
    by == "sync" ? api.finish() : api.wait_for_previous();
    if (by == "vsync") grab.hold_until(next_refresh());
    api.end_frame();
  }
}

}  // namespace scenes::pacing
