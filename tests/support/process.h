#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <map>
#include <string>

#include "tests/support/files.h"
#include "tests/support/text.h"

namespace drawmeter::test {

using Environment = std::map<std::string, std::string>;

// Time limits only catch hangs, so they leave room for a sanitizer on a loaded machine.
inline constexpr std::chrono::seconds patience{120};

struct Command {
  Words arguments;
  // All that the program gets, besides PATH: the user's own settings must not reach a test.
  Environment environment;
  std::string folder;  // The working folder; ours if empty.
  std::chrono::seconds timeout = patience;
};

struct Outcome {
  int status = 0;  // As a shell has it: 128 + N after signal N.
  std::string out;
  std::string err;
};

// A running program. It and its children are killed when this is destroyed.
class Process {
 public:
  explicit Process(const Command& command);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  pid_t pid() const { return pid_; }
  std::string out() const { return read_file(streams_ / "out"); }
  std::string err() const { return read_file(streams_ / "err"); }
  void write_input(const std::string& text) const;
  void signal(int number) const;
  bool has_ended() const;

  // These fail the test if the program ends or runs out of time first.
  void wait_until(const std::string& what, const std::function<bool()>& happened) const;
  void wait_for_output(const std::string& text) const;

  // Closes the program's input and waits for its end. Running out of time fails the test.
  Outcome finish();

 private:
  TempFolder streams_;
  std::string name_;
  std::chrono::steady_clock::time_point deadline_;
  pid_t pid_ = 0;
  int input_ = -1;
};

Outcome run(const Command& command);
// Fails the test unless the program succeeds.
std::string output_of(const Command& command);

}  // namespace drawmeter::test
