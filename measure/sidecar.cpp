#include "measure/sidecar.h"

#include <nlohmann/json.hpp>

#include "config/message.h"
#include "measure/output_file.h"

namespace drawmeter {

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
  using Json = nlohmann::ordered_json;
  Json json;
  json["format"] = capture_format;
  json["complete"] = complete;
  json["rows"] = tally_.rows.load();
  json["frames"] = tally_.frames.load();
  json["unmeasured"] = Json::object();
  for (size_t i = 0; i < unmeasured_specs.size(); ++i) {
    const uint64_t events = tally_.unmeasured[i];
    if (events > 0) json["unmeasured"][std::string(unmeasured_specs[i].key)] = events;
  }
  json["options"] = to_string(settings_.options);
  json["mode"] = to_string(settings_.options.mode);
  json["program"]["name"] = settings_.program.name;
  json["program"]["pid"] = settings_.program.pid;
  json["program"]["command"] = settings_.program.command;

  json["queues"] = Json::array();
  for (const QueueEntry& entry : queues_) {
    Json queue;
    queue["queue"] = json["queues"].size();
    queue["api"] = entry.info.api;
    queue["device"] = entry.info.device;
    queue["driver"] = entry.info.driver;
    queue["tick_ns"] = entry.info.tick_ns;
    queue["tiler"] = entry.info.tiler;
    queue["calibrated"] = entry.info.calibrated;
    queue["clock_pairs"] = Json::array();
    for (const ClockPair& pair : entry.clock_pairs) {
      queue["clock_pairs"].push_back(Json::array({pair.ticks, pair.cpu_ns}));
    }
    json["queues"].push_back(std::move(queue));
  }
  json["counters"] = Json::object();
  for (const CounterColumns::Column& column : counters_) {
    Json& counter = json["counters"][column.heading];
    counter["unit"] = perf::name_of(column.counter.unit);
    counter["additive"] = column.counter.additive();
    counter["stalls"] = column.stalls;
    counter["group"] = column.counter.group;
    counter["description"] = column.counter.description;
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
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
