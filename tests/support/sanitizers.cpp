#include "tests/support/sanitizers.h"

namespace drawmeter::test {

bool is_sanitized() { return sizeof SANITIZER_RUNTIME > 1; }

void append_to_list(Environment& environment, const std::string& name, const std::string& entry) {
  std::string& list = environment[name];
  list.append(list.empty() ? "" : ":").append(entry);
}

void add_sanitizer(Environment& environment, bool foreign) {
  if (!is_sanitized()) return;
  // A rig's library may be preloaded ahead of the runtime.
  append_to_list(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
  // GCC 12's runtime guesses the bounds of a loaded library's thread_local block from its address,
  // and crashes in the leak check when it guesses wrong.
  append_to_list(environment, "ASAN_OPTIONS", "intercept_tls_get_addr=0");
  append_to_list(environment, "UBSAN_OPTIONS", "print_stacktrace=1");
  append_to_list(environment, "LSAN_OPTIONS",
                 "print_suppressions=0:suppressions=" SUPPORT_DIR "/driver_leaks.txt");
  append_to_list(environment, "TSAN_OPTIONS", "suppressions=" SUPPORT_DIR "/driver_races.txt");
  if (!foreign) return;
  append_to_list(environment, "ASAN_OPTIONS", "detect_leaks=0");
  append_to_list(environment, "TSAN_OPTIONS", "ignore_interceptors_accesses=1");
  environment["LD_PRELOAD"].insert(0, SANITIZER_RUNTIME ":");
}

}  // namespace drawmeter::test
