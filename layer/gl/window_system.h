// What we need of GLX or EGL.
#pragma once

#include <functional>

#include "layer/gl/capabilities.h"
#include "layer/gl/types.h"

namespace drawmeter::gl {

// What a thread draws with.
struct Binding {
  Handle display = nullptr;
  Handle context = nullptr;
  uintptr_t draw = 0;
  uintptr_t read = 0;

  bool operator==(const Binding&) const = default;
};

class WindowSystem {
 public:
  virtual Proc lookup(const char* name) const = 0;
  virtual Binding current() const = 0;
  // Adds what it knows of the current context's GPU.
  virtual void identify(perf::GpuIdentity& gpu) const = 0;
  virtual Size size_of(const Binding& binding) const = 0;
  // Whether the current drawable is a window that no hook has announced to the session.
  virtual bool is_unannounced_window(const Binding& binding, const Functions& gl) const = 0;

  // A query can be read only while its context is current. This runs `job` with a context that is
  // current nowhere made current, if that can be done, and then restores the thread's.
  virtual void borrow(Handle display, Handle context, const std::function<void()>& job) const = 0;

 protected:
  ~WindowSystem() = default;
};

}  // namespace drawmeter::gl
