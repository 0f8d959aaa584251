#include "perf/selection.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace drawmeter::perf {
namespace {

constexpr size_t max_name_length = 100;

std::string did_you_mean(std::span<const std::string> names) {
  std::string text = "did you mean ";
  for (size_t i = 0; i < names.size(); ++i) {
    text += (i == 0 ? "" : i + 1 < names.size() ? ", " : " or ") + in_quotes(names[i]);
  }
  return text + "?";
}

// The fewest edits that turn `part` into a substring of `whole`.
size_t edits_to_find(std::string_view part, std::string_view whole) {
  std::vector<size_t> costs(part.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  size_t fewest = costs.back();
  for (const char c : whole) {
    size_t diagonal = 0;
    for (size_t i = 1; i <= part.size(); ++i) {
      const size_t changed = diagonal + (part[i - 1] == c ? 0 : 1);
      diagonal = std::exchange(costs[i], std::min({changed, costs[i] + 1, costs[i - 1] + 1}));
    }
    fewest = std::min(fewest, costs.back());
  }
  return fewest;
}

Error unknown_source(std::string_view word) {
  std::vector<std::string> names;
  std::string listed;
  for (const SourceSpec& spec : source_specs) {
    listed += (listed.empty() ? "" : ", ") + names.emplace_back(spec.name);
  }
  const std::vector<std::string> nearest = nearest_names(word, names);
  return {"unknown counter source " + in_quotes(word),
          nearest.empty() ? "write SOURCE or SOURCE:NAME, where SOURCE is one of " + listed
                          : did_you_mean(nearest)};
}

Error unknown_name(const Catalogue& catalogue, const std::string& name) {
  std::vector<std::string> names;
  std::set<std::string> groups;
  for (const Counter& counter : catalogue.counters) {
    names.push_back(counter.name);
    groups.insert(counter.group.begin(), counter.group.end());
  }
  for (const CounterSet& set : catalogue.sets) names.push_back(set.name);
  names.insert(names.end(), groups.begin(), groups.end());
  const std::vector<std::string> nearest = nearest_names(name, names);
  return {"no counter, group or set is called " + in_quotes(name),
          nearest.empty() ? "`drawmeter counters` lists them" : did_you_mean(nearest)};
}

bool is_in_group(const Counter& counter, const std::string& key) {
  std::string path;
  return std::any_of(counter.group.begin(), counter.group.end(), [&](const std::string& group) {
    path += name_key(group);
    return path == key || name_key(group) == key;
  });
}

class Selector {
 public:
  explicit Selector(const Catalogue& catalogue)
      : catalogue_(catalogue), taken_(catalogue.counters.size()) {}

  void take(const std::string& name) {
    const std::string key = name_key(name);
    if (key == "all" || (name.empty() && catalogue_.sets.empty())) {
      all_ = true;
    } else if (name.empty()) {
      take_set(0);
    } else if (!take_counter(name, key) && !take_set(key) && !take_group(key)) {
      selection_.problems.push_back(unknown_name(catalogue_, name));
    }
  }

  Selection finish() {
    for (const Counter& counter : catalogue_.counters) {
      if (all_ && !taken_[counter.id]) selection_.if_they_fit.push_back(counter.id);
    }
    return std::move(selection_);
  }

 private:
  void add(CounterId id) {
    if (!taken_[id]) selection_.counters.push_back(id);
    taken_[id] = true;
  }

  // Two counters may differ only in punctuation, as "Busy" and "% Busy" do.
  bool take_counter(const std::string& name, const std::string& key) {
    const Counter* found = nullptr;
    for (const Counter& counter : catalogue_.counters) {
      if (counter.name == name || (!found && name_key(counter.name) == key)) found = &counter;
    }
    if (found) add(found->id);
    return found != nullptr;
  }

  void take_set(size_t index) {
    std::vector<size_t>& sets = selection_.sets;
    if (std::find(sets.begin(), sets.end(), index) == sets.end()) sets.push_back(index);
    for (const CounterId id : catalogue_.sets[index].counters) add(id);
  }

  bool take_set(const std::string& key) {
    for (size_t index = 0; index < catalogue_.sets.size(); ++index) {
      if (name_key(catalogue_.sets[index].name) != key) continue;
      take_set(index);
      return true;
    }
    return false;
  }

  bool take_group(const std::string& key) {
    bool found = false;
    for (const Counter& counter : catalogue_.counters) {
      if (!is_in_group(counter, key)) continue;
      add(counter.id);
      found = true;
    }
    return found;
  }

  const Catalogue& catalogue_;
  std::vector<bool> taken_;
  bool all_ = false;
  Selection selection_;
};

}  // namespace

CounterRequest::CounterRequest(std::string_view text) {
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find('+'));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    if (trim(word).empty()) continue;
    const std::string_view source = word.substr(0, word.find(':'));
    const auto* spec =
        std::find_if(source_specs.begin(), source_specs.end(),
                     [&](const SourceSpec& s) { return s.name == name_key(source); });
    if (spec == source_specs.end()) {
      problems_.push_back(unknown_source(trim(source)));
      continue;
    }
    const std::string_view name = word.substr(std::min(word.size(), source.size() + 1));
    entries_.push_back({spec->name, std::string(trim(name))});
  }
}

std::vector<std::string> CounterRequest::of(std::string_view source) const {
  std::vector<std::string> names;
  for (const Entry& entry : entries_) {
    if (entry.source == source) names.push_back(entry.name);
  }
  return names;
}

Selection select(const Catalogue& catalogue, std::span<const std::string> names) {
  Selector selector(catalogue);
  for (const std::string& name : names) selector.take(name);
  return selector.finish();
}

std::string listed_names(const Catalogue& catalogue, std::span<const CounterId> counters,
                         size_t max_named) {
  std::string text;
  for (size_t i = 0; i < std::min(counters.size(), max_named); ++i) {
    text += (i == 0 ? "" : ", ") + catalogue.counters[counters[i]].name;
  }
  if (counters.size() > max_named) {
    text += " and " + std::to_string(counters.size() - max_named) + " more";
  }
  return text;
}

Error left_out(const Catalogue& catalogue, std::span<const CounterId> counters) {
  return {"left out, because they cannot be read together with the others: " +
              listed_names(catalogue, counters),
          "ask for them by name in another run (`drawmeter counters` lists all)"};
}

Error oa_unit_taken_by(std::string_view source) {
  return {"it cannot run together with " + std::string(source) +
              ", since both need the GPU's one OA unit",
          "ask for one of them in each run"};
}

std::string name_key(std::string_view name) {
  std::string key;
  for (const char c : lower_case(name)) {
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) key += c;
  }
  return key;
}

std::vector<std::string> nearest_names(std::string_view name,
                                       std::span<const std::string> candidates) {
  constexpr size_t most = 3;
  const std::string key = name_key(name.substr(0, max_name_length));
  if (key.empty()) return {};
  // By edits, then by how far the lengths differ, then by place.
  std::set<std::array<size_t, 3>> ranked;
  for (size_t index = 0; index < candidates.size(); ++index) {
    const std::string other = name_key(candidates[index]);
    const size_t edits = edits_to_find(key, other);
    const size_t gap = std::max(key.size(), other.size()) - std::min(key.size(), other.size());
    if (edits <= key.size() / 3) ranked.insert({edits, gap, index});
  }
  std::vector<std::string> nearest;
  for (const auto& rank : ranked) {
    const std::string& candidate = candidates[rank[2]];
    if (nearest.size() < most && std::count(nearest.begin(), nearest.end(), candidate) == 0) {
      nearest.push_back(candidate);
    }
  }
  return nearest;
}

}  // namespace drawmeter::perf
