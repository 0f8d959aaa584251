// drawmeter counters: what this machine can count.
#include <unistd.h>

#include <algorithm>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/counter_listing.h"
#include "perf/intel/raw_query.h"
#include "perf/sampled_sources.h"
#include "perf/selection.h"
#include "report/error.h"

namespace drawmeter::cli {
namespace {

size_t place_of_source(const inspect::Offer& offer) {
  const auto& specs = perf::source_specs;
  return std::find_if(specs.begin(), specs.end(),
                      [&](const perf::SourceSpec& spec) { return spec.name == offer.source; }) -
         specs.begin();
}

class CountersCommand final : public Command {
 public:
  Usage usage() override {
    return {"List the counters that this machine offers, and why any source is missing",
            {{"--json", &json_, "", "print JSON"},
             {"--gpu", &model_, "MODEL", "list the counters of a GPU that need not be here"},
             {"--metrics", &metrics_, "PATH", "an Intel metric XML file, or a folder of them"}},
            "Examples:\n  drawmeter counters\n  drawmeter counters --gpu a630\n"
            "  drawmeter run -s counters=stats:vs_invocations -- vkcube --c 300"};
  }

  int run() override {
    const std::vector<inspect::Offer> offers = model_ ? offers_of_model() : offers_here();
    print(json_ ? counters_json(offers) : counters_tree(offers, screen_of(STDOUT_FILENO)));
    return exit_fine;
  }

 private:
  std::vector<inspect::Offer> sampled_offers() const {
    const perf::SamplerRequest request{.metrics = metrics_.value_or(""),
                                       .model = model_.value_or("")};
    std::vector<inspect::Offer> offers;
    for (const perf::SampledSource& source : perf::sampled_sources()) {
      offers.push_back({std::string(source.name), "", request.model, source.catalogue(request)});
    }
    return offers;
  }

  std::vector<inspect::Offer> offers_here() const {
    std::vector<inspect::Offer> offers;
    for (const auto& more : {inspect::vulkan_offers(), inspect::gl_offers(), sampled_offers()}) {
      offers.insert(offers.end(), more.begin(), more.end());
    }
    offers.push_back(
        {"intel", "", "", perf::intel::raw_query_catalogue({.metrics = metrics_.value_or("")})});
    std::stable_sort(offers.begin(), offers.end(), [](const auto& a, const auto& b) {
      return place_of_source(a) < place_of_source(b);
    });
    return offers;
  }

  std::vector<inspect::Offer> offers_of_model() const {
    std::vector<inspect::Offer> offers = sampled_offers();
    std::string reasons;
    std::erase_if(offers, [&](const inspect::Offer& offer) {
      if (offer.catalogue) return false;
      reasons +=
          (reasons.empty() ? "" : ". ") + offer.source + ": " + offer.catalogue.error().text();
      return true;
    });
    if (offers.empty()) throw report::Refusal(reasons);
    return offers;
  }

  bool json_ = false;
  std::optional<std::string> model_;
  std::optional<std::string> metrics_;
};

}  // namespace

Command& counters_command() {
  static CountersCommand command;
  return command;
}

}  // namespace drawmeter::cli
