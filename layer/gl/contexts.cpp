#include "layer/gl/contexts.h"

#include <algorithm>
#include <cstdlib>
#include <list>
#include <utility>

#include "base/os/posix/coarse_clock.h"
#include "layer/gl/bypass.h"
#include "layer/gl/hooks.h"
#include "layer/gl/lookup.h"
#include "layer/gl/wine.h"

namespace drawmeter::gl {
namespace {

// A context as the window system knows it.
struct ContextEntry {
  ContextEntry(const WindowSystem* system, Handle display, Handle handle,
               std::shared_ptr<ShareGroup> group)
      : system(system), display(display), handle(handle), group(std::move(group)) {}

  const WindowSystem* system;
  Handle display;
  Handle handle;
  std::shared_ptr<ShareGroup> group;
  std::unique_ptr<Context> context;  // From when it is first current.
  int users = 0;                     // Threads on which it is current, or about to be.
  os::Mutex borrowed;                // Held while another thread has made it current, to drain it.
  // It lasts as long as it is current, but its handle may be given to another.
  bool destroyed = false;
};

// This thread's current context.
constinit thread_local ContextEntry* current_entry = nullptr;
constinit thread_local Binding current_binding;

class ContextRegistry {
 public:
  // It needs no heap, and is never destroyed: the program may use GL from its static destructors.
  static ContextRegistry& all() {
    alignas(ContextRegistry) static std::byte storage[sizeof(ContextRegistry)];
    static ContextRegistry& registry = *new (storage) ContextRegistry;
    return registry;
  }

  ContextEntry& add(Session& session, const WindowSystem& system, Handle display, Handle handle,
                    Handle share) {
    const std::lock_guard lock(mutex_);
    const ContextEntry* partner = find(system, share);
    auto group = partner ? partner->group : std::make_shared<ShareGroup>(session);
    return entries_.emplace_back(&system, display, handle, std::move(group));
  }

  // From here on no other thread borrows or removes it.
  ContextEntry* claim(const WindowSystem& system, Handle handle) {
    std::unique_lock lock(mutex_);
    ContextEntry* entry = find(system, handle);
    if (!entry) return nullptr;
    ++entry->users;
    lock.unlock();
    const std::lock_guard given_back(entry->borrowed);
    return entry;
  }

  void adopt(ContextEntry& entry, std::unique_ptr<Context> context) {
    const std::lock_guard lock(mutex_);
    entry.context = std::move(context);
  }

  bool is_destroyed(const ContextEntry& entry) {
    const std::lock_guard lock(mutex_);
    return entry.destroyed;
  }

  void release(ContextEntry* entry) {
    if (!entry) return;
    std::unique_lock lock(mutex_);
    --entry->users;
    remove_destroyed(lock);
  }

  // Drains those that `chosen` picks, unless they are current on other threads.
  template <class Choice>
  void drain(Choice&& chosen, bool destroy) {
    std::unique_lock lock(mutex_);
    for (ContextEntry& entry : entries_) {
      if (chosen(entry)) drain(entry, lock);
    }
    for (ContextEntry& entry : entries_) entry.destroyed |= destroy && chosen(entry);
    remove_destroyed(lock);
  }

  void abandon_batches() {
    const std::lock_guard lock(mutex_);
    for (ContextEntry& entry : entries_) {
      if (entry.context) entry.context->abandon_batch();
    }
  }

 private:
  ContextEntry* find(const WindowSystem& system, Handle handle) {
    const auto found =
        std::find_if(entries_.rbegin(), entries_.rend(), [&](const ContextEntry& entry) {
          return entry.system == &system && entry.handle == handle && !entry.destroyed;
        });
    return found == entries_.rend() ? nullptr : &*found;
  }

  // The lock is let go meanwhile: a thread that waits for it may have locked the X display.
  void drain(ContextEntry& entry, std::unique_lock<os::Mutex>& lock) {
    const bool is_current = &entry == current_entry;
    if (!entry.context || (entry.users > 0 && !is_current) || !entry.context->needs_drain()) return;
    // The thread's own context has to make way, and a destroyed one would not come back.
    const bool makes_way = !current_entry || !current_entry->destroyed;
    if (!is_current && !makes_way) return;
    ++entry.users;
    std::unique_lock borrowed(entry.borrowed);
    lock.unlock();
    guarded(entry.context->session, [&] {
      if (!is_current) {
        entry.system->borrow(entry.display, entry.handle, [&] { entry.context->stamper.drain(); });
      } else if (entry.system->current().context == entry.handle) {
        entry.context->drain();
      }
    });
    borrowed.unlock();
    lock.lock();
    --entry.users;
  }

  // A context's end waits for the collector, which no other thread should have to.
  void remove_destroyed(std::unique_lock<os::Mutex>& lock) {
    std::list<ContextEntry> dead;
    for (auto next = entries_.begin(); next != entries_.end();) {
      const auto entry = next++;
      if (entry->destroyed && entry->users == 0) dead.splice(dead.end(), entries_, entry);
    }
    lock.unlock();
  }

  os::Mutex mutex_;
  std::list<ContextEntry> entries_;
};

std::atomic<Session*> started_session{nullptr};

// Destructors of thread_local objects run before any exit handler, while the driver is whole. Only
// the main thread's can be told to be the end of the process.
struct ThreadEnd {
  ~ThreadEnd() {
    Session* session = started_session;
    const Call call;
    const os::Undisturbed undisturbed;
    if (!session || !call.is_outermost()) return;
    const bool is_exit = os::is_main_thread();
    const auto chosen = [&](const ContextEntry& entry) {
      return is_exit || &entry == current_entry;
    };
    guarded(*session, [&] { ContextRegistry::all().drain(chosen, /*destroy=*/false); });
  }
};

// The main thread may never touch GL, so it is also done as we are loaded. Destructors run in
// reverse, so GL is drained before the session begins its exit.
[[gnu::constructor]] void drain_when_thread_ends() {
  os::arrange_early_exit_step();
  thread_local const ThreadEnd end;
}

// A signal may have stopped this thread inside the driver or the heap. What is pending then counts
// as unfinished.
void drain_at_sudden_end(os::SuddenEnd end) {
  Session* session = started_session;
  const Call call;
  const os::Undisturbed undisturbed;
  if (!session || !call.is_outermost() || os::in_signal_handler()) return;
  guarded(*session, [&] {
    ContextRegistry::all().drain([](const ContextEntry&) { return true; }, /*destroy=*/false);
    if (end == os::SuddenEnd::exit) ContextRegistry::all().abandon_batches();
  });
}

bool follow_process() {
  os::CoarseClock::bypass_c_library();
  atexit([] { ContextRegistry::all().abandon_batches(); });
  drain_before_sudden_end(drain_at_sudden_end);
  // A child starts with no context. Those of its parent, and their locks, are left as they are.
  os::on_fork(nullptr, nullptr, [] {
    new (&ContextRegistry::all()) ContextRegistry;
    started_session = nullptr;
    current_entry = nullptr;
    if (this_thread.context) this_thread.inherited = &this_thread.context->session;
    this_thread.context = nullptr;
  });
  return true;
}

void meet(Session& session, ContextEntry& entry) {
  Capabilities capabilities([&](const char* name) { return entry.system->lookup(name); });
  if (session.settings().from_intel_measure && capabilities.traits.obeys_intel_measure) {
    session.switch_off(intel_measure_message);
  }
  if (!session.attach()) return;
  if (!session.options().all_counters().empty()) entry.system->identify(capabilities.gpu);
  started_session = &session;
  ContextRegistry::all().adopt(
      entry,
      std::make_unique<Context>(session, *entry.system, std::move(capabilities), entry.group));
}

void leave(ContextEntry& entry, bool stays_current) {
  if (!entry.context) return;
  // No other chance will come to fetch its stamps.
  if (!stays_current && ContextRegistry::all().is_destroyed(entry)) return entry.context->drain();
  if (!stays_current && entry.context->counters.blocks_other_contexts()) {
    entry.context->drain();
    return entry.context->poll();
  }
  entry.context->unbind();
}

void enter(Session& session, ContextEntry& entry, const Binding& before, const Binding& binding) {
  drain_when_thread_ends();
  if (!entry.context && !session.is_off() &&
      !begins_wined3d_tests(*entry.system, before, binding)) {
    meet(session, entry);
  }
  this_thread.context = entry.context.get();
  this_thread.calls = nullptr;
  if (entry.context) entry.context->bind(binding);
}

}  // namespace

Session* gl_session() {
  note_not_bypassed();
  static const bool measures = is_first_copy() && follow_process();
  Session* session = measures ? process_session() : nullptr;
  return session && !session->options().nogl ? session : nullptr;
}

void swapped_without_context(uint64_t window) {
  Session* session = started_session;
  if (session) session->frames().signal(FrameClock::Signal::present, window);
}

void note_created(const Call& call, const WindowSystem& system, Handle display, Handle context,
                  Handle share) {
  if (!context) return;
  with_session(call, [&](Session& session) {
    ContextRegistry::all().add(session, system, display, context, share);
  });
}

void switch_context(const Call& call, const WindowSystem& system, const Binding& binding,
                    const std::function<bool()>& make_current) {
  this_thread.inherited = nullptr;
  ContextEntry* const former = current_entry;
  const bool changes_nothing =
      binding.context ? former && binding == current_binding : !former || former->system != &system;
  if (changes_nothing) return static_cast<void>(make_current());

  ContextEntry* next = nullptr;
  with_session(call, [&](Session&) {
    next = ContextRegistry::all().claim(system, binding.context);
    if (former) leave(*former, next == former);
  });
  const bool switched = make_current();
  with_session(call, [&](Session& session) {
    if (!switched) return ContextRegistry::all().release(next);
    this_thread.context = nullptr;
    current_entry = next;
    const Binding before = std::exchange(current_binding, binding);
    ContextRegistry::all().release(former);
    if (!next && binding.context) {
      // It was made by a call that we do not hook.
      ContextRegistry::all().add(session, system, binding.display, binding.context, nullptr);
      current_entry = ContextRegistry::all().claim(system, binding.context);
    }
    if (current_entry) enter(session, *current_entry, before, binding);
  });
}

void note_destroyed(const Call& call, const WindowSystem& system, Handle display, Handle context) {
  const auto chosen = [&](const ContextEntry& entry) {
    return entry.system == &system && entry.display == display &&
           (!context || entry.handle == context);
  };
  with_session(call, [&](Session&) { ContextRegistry::all().drain(chosen, /*destroy=*/true); });
}

void drain_contexts(const Call& call, const WindowSystem& system) {
  const auto chosen = [&](const ContextEntry& entry) { return entry.system == &system; };
  with_session(call, [&](Session&) { ContextRegistry::all().drain(chosen, /*destroy=*/false); });
}

}  // namespace drawmeter::gl
