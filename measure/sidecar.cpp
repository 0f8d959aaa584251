#include "measure/sidecar.h"

#include <nlohmann/json.hpp>

#include "config/message.h"
#include "measure/files.h"

namespace drawmeter {
namespace {

// A JSON object or list, as text. The library spells the single values, but its own objects and
// lists allocate in their destructors, which ends a program that is out of memory.
class Block {
 public:
  static Block object() { return {'{', '}'}; }
  static Block list() { return {'[', ']'}; }

  template <class Value>
  void add(const Value& value) {
    add_entry(spell(value));
  }

  template <class Value>
  void set(std::string_view key, const Value& value) {
    add_entry(spell(key) + ": " + spell(value));
  }

  std::string text() const { return text_ + (text_.size() > 1 ? "\n" : "") + closing_; }

 private:
  Block(char opening, char closing) : text_(1, opening), closing_(closing) {}

  static std::string spell(const Block& block) { return block.text(); }

  static std::string spell(const std::vector<std::string>& words) {
    Block block = list();
    for (const std::string& word : words) block.add(word);
    return block.text();
  }

  template <class Value>
  static std::string spell(const Value& value) {
    return nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }

  void add_entry(std::string_view entry) {
    text_ += text_.size() > 1 ? ",\n  " : "\n  ";
    for (const char c : entry) {
      text_ += c;
      if (c == '\n') text_ += "  ";
    }
  }

  std::string text_;
  char closing_;
};

Block describe_program(const Program& program) {
  Block block = Block::object();
  block.set("name", program.name);
  block.set("pid", program.pid);
  block.set("command", program.command);
  return block;
}

Block describe_queue(size_t number, const QueueInfo& info, const std::vector<ClockPair>& pairs) {
  Block clock_pairs = Block::list();
  for (const ClockPair& pair : pairs) {
    Block both = Block::list();
    both.add(pair.ticks);
    both.add(pair.cpu_ns);
    clock_pairs.add(both);
  }
  Block block = Block::object();
  block.set("queue", number);
  block.set("api", info.api);
  block.set("device", info.device);
  block.set("driver", info.driver);
  block.set("tick_ns", info.tick_ns);
  block.set("tiler", info.tiler);
  block.set("calibrated", info.calibrated);
  block.set("clock_pairs", clock_pairs);
  return block;
}

Block describe_counter(const CounterColumns::Column& column) {
  Block block = Block::object();
  block.set("unit", perf::name_of(column.counter.unit));
  block.set("additive", column.counter.additive());
  block.set("stalls", column.stalls);
  block.set("group", column.counter.group);
  block.set("description", column.counter.description);
  return block;
}

}  // namespace

uint32_t Sidecar::add_queue(const QueueInfo& info) {
  queues_.push_back({info});
  return static_cast<uint32_t>(queues_.size() - 1);
}

void Sidecar::add_clock_pair(uint32_t queue, ClockPair pair) {
  constexpr size_t most_pairs = 128;
  QueueEntry& entry = queues_[queue];
  std::vector<ClockPair>& pairs = entry.clock_pairs;
  if (!pairs.empty() && pair.cpu_ns < pairs.back().cpu_ns + entry.spacing_ns) return;
  if (pairs.size() == most_pairs) {
    for (size_t i = 0; i < most_pairs / 2; ++i) pairs[i] = pairs[2 * i];
    pairs.resize(most_pairs / 2);
    entry.spacing_ns *= 2;
  }
  pairs.push_back(pair);
}

std::string Sidecar::text(bool complete) const {
  Block unmeasured = Block::object();
  for (size_t i = 0; i < unmeasured_specs.size(); ++i) {
    const uint64_t events = tally_.unmeasured[i];
    if (events > 0) unmeasured.set(unmeasured_specs[i].key, events);
  }
  Block queues = Block::list();
  for (size_t i = 0; i < queues_.size(); ++i) {
    queues.add(describe_queue(i, queues_[i].info, queues_[i].clock_pairs));
  }
  Block counters = Block::object();
  for (const CounterColumns::Column& column : counters_) {
    counters.set(column.heading, describe_counter(column));
  }
  Block whole = Block::object();
  whole.set("format", capture_format);
  whole.set("complete", complete);
  whole.set("rows", tally_.rows.load());
  whole.set("frames", tally_.frames.load());
  whole.set("unmeasured", unmeasured);
  whole.set("options", to_string(settings_.options));
  whole.set("mode", to_string(settings_.options.mode));
  whole.set("program", describe_program(settings_.program));
  whole.set("queues", queues);
  whole.set("counters", counters);
  return whole.text() + '\n';
}

std::string Sidecar::write(const std::string& capture_path, bool complete) {
  std::string content = text(complete);
  if (content == written_) return {};
  const std::string path = capture_path + ".json";
  if (const int error = replace_file(path, content)) {
    return "cannot write " + path + ": " + error_text(error) +
           "; the capture's counts are only in the closing summary";
  }
  written_ = std::move(content);
  return {};
}

}  // namespace drawmeter
