#include "layer/gl/contexts.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <list>

#include "layer/gl/bypass.h"
#include "layer/gl/hooks.h"
#include "layer/gl/lookup.h"

extern "C" [[gnu::visibility("default")]] bool drawmeter_lend_session(
    const char* layout, drawmeter::Session** session, const drawmeter::LayerSettings& settings) {
  return drawmeter::lend_session(layout, session, settings);
}

namespace drawmeter::gl {
namespace {

// A context as the window system knows it.
struct Life {
  const WindowSystem* system;
  Handle display;
  Handle handle;
  std::shared_ptr<ShareGroup> group;
  std::unique_ptr<Context> context;  // From when it is first current.
  int users = 0;                     // Threads on which it is current, or about to be.
  bool borrowed = false;
  // It lasts as long as it is current, but its handle may be given to another.
  bool destroyed = false;
};

// This thread's current context.
constinit thread_local Life* current_life = nullptr;
constinit thread_local Binding current_binding;

class Lives : public Indispensable<Lives> {
 public:
  // Never destroyed: the program may use GL from its own static destructors.
  static Lives& all() {
    static Lives& lives = *new Lives;
    return lives;
  }

  Life& add(Session& session, const WindowSystem& system, Handle display, Handle handle,
            Handle share) {
    const std::lock_guard lock(mutex_);
    const Life* partner = find(system, share);
    return lives_.emplace_back(
        Life{&system, display, handle,
             partner ? partner->group : std::make_shared<ShareGroup>(session)});
  }

  // From here on no other thread borrows or removes it.
  Life* claim(const WindowSystem& system, Handle handle) {
    std::unique_lock lock(mutex_);
    Life* life = find(system, handle);
    if (!life) return nullptr;
    ++life->users;
    given_back_.wait(lock, [&] { return !life->borrowed; });
    return life;
  }

  void adopt(Life& life, std::unique_ptr<Context> context) {
    const std::lock_guard lock(mutex_);
    life.context = std::move(context);
  }

  bool is_destroyed(const Life& life) {
    const std::lock_guard lock(mutex_);
    return life.destroyed;
  }

  void release(Life* life) {
    if (!life) return;
    std::unique_lock lock(mutex_);
    --life->users;
    remove_the_dead(lock);
  }

  // Drains those that `chosen` picks, unless they are current on other threads.
  template <class Choice>
  void drain(Choice&& chosen, bool destroy) {
    std::unique_lock lock(mutex_);
    for (Life& life : lives_) {
      if (chosen(life)) drain(life, lock);
    }
    for (Life& life : lives_) life.destroyed |= destroy && chosen(life);
    remove_the_dead(lock);
  }

  void abandon_batches() {
    const std::lock_guard lock(mutex_);
    for (Life& life : lives_) {
      if (life.context) life.context->abandon_batch();
    }
  }

 private:
  Life* find(const WindowSystem& system, Handle handle) {
    const auto found = std::find_if(lives_.rbegin(), lives_.rend(), [&](const Life& life) {
      return life.system == &system && life.handle == handle && !life.destroyed;
    });
    return found == lives_.rend() ? nullptr : &*found;
  }

  // The lock is let go meanwhile: a thread that waits for it may have locked the X display.
  void drain(Life& life, std::unique_lock<std::mutex>& lock) {
    const bool is_current = &life == current_life;
    if (!life.context || (life.users > 0 && !is_current) || !life.context->needs_drain()) return;
    // The thread's own context has to make way, and a destroyed one would not come back.
    const bool makes_way = !current_life || !current_life->destroyed;
    if (!is_current && !makes_way) return;
    ++life.users;
    life.borrowed = true;
    lock.unlock();
    guarded(life.context->session, [&] {
      if (!is_current) {
        life.system->borrow(life.display, life.handle, [&] { life.context->stamper.drain(); });
      } else if (life.system->current().context == life.handle) {
        life.context->drain();
      }
    });
    lock.lock();
    --life.users;
    life.borrowed = false;
    given_back_.notify_all();
  }

  // A context's end waits for the collector, which no other thread should have to.
  void remove_the_dead(std::unique_lock<std::mutex>& lock) {
    std::list<Life> dead;
    for (auto next = lives_.begin(); next != lives_.end();) {
      const auto life = next++;
      if (life->destroyed && life->users == 0) dead.splice(dead.end(), lives_, life);
    }
    lock.unlock();
  }

  std::mutex mutex_;
  std::condition_variable given_back_;
  std::list<Life> lives_;
};

std::atomic<Session*> started_session{nullptr};
std::atomic<bool> in_forked_child{false};

// Destructors of thread_local objects run before any exit handler, while the driver is whole. Only
// the main thread's can be told to be the end of the process.
struct ThreadEnd {
  ~ThreadEnd() {
    Session* session = started_session;
    const Call call;
    if (!session || in_forked_child || !call.is_outermost()) return;
    const bool is_exit = gettid() == getpid();
    const auto chosen = [&](const Life& life) { return is_exit || &life == current_life; };
    guarded(*session, [&] { Lives::all().drain(chosen, /*destroy=*/false); });
  }
};

// The main thread may never touch GL, so it is also done as we are loaded.
[[gnu::constructor]] void drain_when_thread_ends() { thread_local const ThreadEnd end; }

Session* start_gl_session() {
  Session* session = is_first_copy() ? own_session() : nullptr;
  if (!session || session->options().nogl) return nullptr;
  atexit([] {
    if (!in_forked_child) Lives::all().abandon_batches();
  });
  pthread_atfork(nullptr, nullptr, [] {
    // A child that forked before anything was measured has a life of its own.
    if (!started_session) return;
    in_forked_child = true;
    this_thread.context = nullptr;
  });
  return session;
}

void meet(Session& session, Life& life) {
  Abilities abilities([&](const char* name) { return life.system->lookup(name); });
  if (session.settings().from_intel_measure && abilities.traits.obeys_intel_measure) {
    session.switch_off(intel_measure_message);
  }
  if (!session.attach()) return;
  if (!session.options().counters.empty()) life.system->identify(abilities.gpu);
  started_session = &session;
  Lives::all().adopt(
      life, std::make_unique<Context>(session, *life.system, std::move(abilities), life.group));
}

void leave(Life& life, bool stays_current) {
  if (!life.context) return;
  // No other chance will come to fetch its stamps.
  if (!stays_current && Lives::all().is_destroyed(life)) return life.context->drain();
  if (!stays_current && life.context->counters.hold_up_others()) {
    life.context->drain();
    return life.context->poll();
  }
  life.context->unbind();
}

void enter(Session& session, Life& life, const Binding& binding) {
  drain_when_thread_ends();
  if (!life.context && !session.is_off()) meet(session, life);
  this_thread.context = life.context.get();
  if (life.context) life.context->bind(binding);
}

}  // namespace

Session* gl_session() {
  note_not_bypassed();
  static Session* const session = start_gl_session();
  return in_forked_child ? nullptr : session;
}

void swapped_without_context() {
  Session* session = started_session;
  if (session && !in_forked_child) session->signal(FrameClock::Signal::present);
}

void note_created(const Call& call, const WindowSystem& system, Handle display, Handle context,
                  Handle share) {
  if (!context) return;
  with_session(
      call, [&](Session& session) { Lives::all().add(session, system, display, context, share); });
}

void switch_context(const Call& call, const WindowSystem& system, const Binding& binding,
                    const std::function<bool()>& make_current) {
  Life* const former = current_life;
  const bool changes_nothing =
      binding.context ? former && binding == current_binding : !former || former->system != &system;
  if (changes_nothing) return static_cast<void>(make_current());

  Life* next = nullptr;
  with_session(call, [&](Session&) {
    next = Lives::all().claim(system, binding.context);
    if (former) leave(*former, next == former);
  });
  const bool switched = make_current();
  with_session(call, [&](Session& session) {
    if (!switched) return Lives::all().release(next);
    this_thread.context = nullptr;
    current_life = next;
    current_binding = binding;
    Lives::all().release(former);
    if (!next && binding.context) {
      // It was made by a call that we do not hook.
      Lives::all().add(session, system, binding.display, binding.context, nullptr);
      current_life = Lives::all().claim(system, binding.context);
    }
    if (current_life) enter(session, *current_life, binding);
  });
}

void note_destroyed(const Call& call, const WindowSystem& system, Handle display, Handle context) {
  const auto chosen = [&](const Life& life) {
    return life.system == &system && life.display == display &&
           (!context || life.handle == context);
  };
  with_session(call, [&](Session&) { Lives::all().drain(chosen, /*destroy=*/true); });
}

void drain_contexts(const Call& call, const WindowSystem& system) {
  const auto chosen = [&](const Life& life) { return life.system == &system; };
  with_session(call, [&](Session&) { Lives::all().drain(chosen, /*destroy=*/false); });
}

}  // namespace drawmeter::gl
