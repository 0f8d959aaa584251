// One call by the program, from the start of our hook to its end.
#pragma once

#include <utility>

#include "layer/gl/context.h"
#include "measure/process.h"

namespace drawmeter::gl {

struct ThreadState {
  Context* context = nullptr;            // The current one, if it is measured.
  const Session* inherited = nullptr;    // That of the current one, if it is from before a fork.
  CallLog::KnownThread calls = nullptr;  // From the first upload on `context`.
  bool in_hook = false;
};

// We are loaded with the program, so this needs no call into the dynamic linker.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local ThreadState this_thread;

// A driver or another interposer may call what we hook. Only the outermost call is the program's.
class Call {
 public:
  Call() : outermost_(!std::exchange(this_thread.in_hook, true)) {}
  Call(const Call&) = delete;
  ~Call() { this_thread.in_hook = !outermost_; }

  bool is_outermost() const { return outermost_; }

  // The context that is to hear of the call, or null.
  Context* anywhere() const { return outermost_ ? this_thread.context : nullptr; }
  Context* outside_primitive() const {
    Context* context = anywhere();
    return context && !context->lists.in_primitive() ? context : nullptr;
  }

  Overrider* overrider() const {
    const Context* context = anywhere();
    return context ? context->overrider.get() : nullptr;
  }

  template <class Step>
  void tell_context(Step&& step) const {
    const os::Undisturbed undisturbed;
    if (Context* context = anywhere()) guarded(context->session, [&] { step(*context); });
  }

 private:
  const bool outermost_;
};

// Whether the draw that is beginning needs nothing more of us than pass_on().
inline bool count_draw() {
  return this_thread.context && !this_thread.in_hook && this_thread.context->count_draw();
}

}  // namespace drawmeter::gl
