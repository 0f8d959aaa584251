#include "cli/counter_listing.h"

#include <fmt/core.h>

#include <algorithm>

#include "perf/selection.h"
#include "report/json_writer.h"
#include "report/text.h"

namespace drawmeter::cli {
namespace {

using report::Ink;
using report::printable;

std::string indented(report::Screen screen, Ink ink, const std::string& text,
                     const std::string& indent) {
  // The first line is wrapped as if it began at the margin.
  if (screen.width > 2 * indent.size()) screen.width -= indent.size();
  return indent + screen.paragraph(ink, text, indent);
}

// Draws the counters of one catalogue under their groups, in the order in which they first come.
class CounterTree {
 public:
  CounterTree(const perf::Catalogue& catalogue, const report::Screen& screen) : screen_(screen) {
    std::vector<const perf::Counter*> all;
    for (const perf::Counter& counter : catalogue.counters) all.push_back(&counter);
    add_group(all, 0);
    if (!catalogue.sets.empty()) text_ += "  " + screen.paint(Ink::bold, "Sets") + '\n';
    for (const perf::CounterSet& set : catalogue.sets) {
      const bool is_default = &set == &catalogue.sets.front();
      add_line(1, set.name, fmt::format("{} counters", set.counters.size()),
               (is_default ? "The default. " : "") + set.description);
    }
  }

  const std::string& text() const { return text_; }

 private:
  void add_group(std::vector<const perf::Counter*> counters, size_t depth) {
    std::erase_if(counters, [&](const perf::Counter* counter) {
      if (counter->group.size() > depth) return false;
      add_line(depth, counter->name, perf::name_of(counter->unit), counter->description);
      return true;
    });
    while (!counters.empty()) {
      const std::string& name = counters.front()->group[depth];
      const auto end = std::stable_partition(
          counters.begin(), counters.end(),
          [&](const perf::Counter* counter) { return counter->group[depth] == name; });
      text_ += indent_of(depth) + screen_.paint(Ink::bold, printable(name)) + '\n';
      add_group({counters.begin(), end}, depth + 1);
      counters.erase(counters.begin(), end);
    }
  }

  void add_line(size_t depth, const std::string& name, std::string_view unit,
                const std::string& description) {
    text_ += fmt::format("{:<48}  {}\n", indent_of(depth) + printable(name), unit);
    if (description.empty()) return;
    text_ += indented(screen_, Ink::dim, printable(description), indent_of(depth + 2));
  }

  static std::string indent_of(size_t depth) { return std::string(2 * (depth + 1), ' '); }

  const report::Screen& screen_;
  std::string text_;
};

std::string offer_title(const inspect::Offer& offer) {
  std::string title = offer.source;
  for (const perf::SourceSpec& spec : perf::source_specs) {
    if (spec.name == offer.source) title.append(": ").append(spec.meaning);
  }
  std::string place = offer.api == "vulkan" ? "Vulkan" : offer.api == "gl" ? "GL" : "";
  if (!offer.device.empty()) place += (place.empty() ? "" : ", ") + printable(offer.device);
  return place.empty() ? title : title + " [" + place + "]";
}

void write_counter(report::JsonWriter& json, const perf::Counter& counter) {
  json.set("name", printable(counter.name));
  json.set("description", printable(counter.description));
  json.set("unit", perf::name_of(counter.unit));
  json.set("floating", counter.floating);
  json.set("additive", counter.additive());
  json.key("group").list([&] {
    for (const std::string& group : counter.group) json.value(printable(group));
  });
}

void write_catalogue(report::JsonWriter& json, const perf::Catalogue& catalogue) {
  json.key("counters").list([&] {
    for (const perf::Counter& counter : catalogue.counters) {
      json.object([&] { write_counter(json, counter); });
    }
  });
  json.key("sets").list([&] {
    for (const perf::CounterSet& set : catalogue.sets) {
      json.object([&] {
        json.set("name", printable(set.name));
        json.set("description", printable(set.description));
        json.key("counters").list([&] {
          for (const auto id : set.counters) json.value(printable(catalogue.counters[id].name));
        });
      });
    }
  });
}

void write_offer(report::JsonWriter& json, const inspect::Offer& offer) {
  json.set("source", offer.source);
  json.set("api", offer.api);
  json.set("device", printable(offer.device));
  json.set("available", static_cast<bool>(offer.catalogue));
  if (!offer.catalogue) {
    json.set("reason", printable(offer.catalogue.error().reason));
    json.set("remedy", printable(offer.catalogue.error().remedy));
  }
  write_catalogue(json, offer.catalogue ? *offer.catalogue : perf::Catalogue{});
}

}  // namespace

std::string counters_tree(std::span<const inspect::Offer> offers, const report::Screen& screen) {
  std::string text;
  std::string last_tree;
  for (const inspect::Offer& offer : offers) {
    text += screen.paragraph(offer.catalogue ? Ink::green : Ink::yellow, offer_title(offer));
    const std::string tree =
        offer.catalogue
            ? CounterTree(*offer.catalogue, screen).text()
            : indented(screen, Ink::plain,
                       "not available: " + printable(offer.catalogue.error().text()), "  ");
    text += offer.catalogue && tree == last_tree ? "  the same as above\n\n" : tree + '\n';
    last_tree = tree;
  }
  return text +
         "Ask for them as counters=SOURCE:NAME+SOURCE:NAME. A group or a set is a name too.\n";
}

std::string counters_json(std::span<const inspect::Offer> offers) {
  report::JsonWriter json(4);
  json.object([&] {
    json.key("sources").list([&] {
      for (const inspect::Offer& offer : offers) json.object([&] { write_offer(json, offer); });
    });
  });
  return json.text() + '\n';
}

}  // namespace drawmeter::cli
