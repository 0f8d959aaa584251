#include "cli/checks.h"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/installation.h"
#include "measure/unmeasured.h"
#include "perf/intel/raw_query.h"
#include "perf/sampled_sources.h"
#include "report/reader.h"
#include "report/tally.h"
#include "report/text.h"

namespace drawmeter::cli {
namespace {

using Verdict = Check::Verdict;

constexpr char check_mark = '\x1e';

Check check_stamps(const inspect::Device& device) {
  if (device.stamp_bits == 0) {
    return {Verdict::fault, "it has no timestamps, so nothing can be timed; try a newer driver"};
  }
  const std::string stamps = fmt::format("timestamps of {} bits, with a tick of {:.4g} ns",
                                         device.stamp_bits, device.tick_ns);
  if (device.families_without_stamps == 0) return {Verdict::fine, stamps};
  return {Verdict::advice, fmt::format("{}, but none in {} of its queue families, whose work is "
                                       "counted as unmeasured",
                                       stamps, device.families_without_stamps)};
}

Check check_tiling(const inspect::Device& device) {
  if (!device.tiler)
    return {Verdict::fine, "not known to render in tiles, so each draw has its own time"};
  return {Verdict::advice,
          "it renders in tiles, so a draw has no time of its own; use `-s rt` for passes, or "
          "`-s isolate` for draws"};
}

std::optional<perf::Error> try_raw_queries(const inspect::Device& device) {
  using perf::intel::RawQuery;
  std::vector<perf::Error> notices;
  auto query =
      RawQuery::open(perf::intel::QueryApi::vulkan, {.gpu = device.gpu, .names = {""}}, notices);
  if (!query) return query.error();
  if (std::optional<perf::Error> error = (*query)->load()) return error;
  if (!device.has_raw_queries) return perf::intel::no_raw_queries("raw queries");
  return std::nullopt;
}

Checks check_counters(const inspect::Device& device) {
  std::string working;
  Checks checks;
  const auto note = [&](std::string_view source, const std::optional<perf::Error>& error) {
    if (!error) return report::append_part(working, ", ", source);
    checks.push_back({Verdict::advice, fmt::format("no counters={}: {}", source, error->text())});
  };
  const auto error_of = [](const auto& result) {
    return result ? std::nullopt : std::optional(result.error());
  };
  for (const inspect::Offer& offer : device.offers) note(offer.source, error_of(offer.catalogue));
  const uint32_t vendor = device.gpu.vendor_id;
  if (vendor == perf::intel_vendor) note("intel", try_raw_queries(device));
  for (const perf::SampledSource& source : perf::sampled_sources()) {
    if (vendor != (source.name == "oa" ? perf::intel_vendor : perf::qualcomm_vendor)) continue;
    std::vector<perf::Error> notices;
    note(source.name, error_of(source.open({.gpu = device.gpu, .names = {""}}, notices)));
  }
  if (!working.empty()) checks.insert(checks.begin(), {Verdict::fine, "counters: " + working});
  return checks;
}

std::string why_unmeasured(const report::Sidecar& sidecar) {
  for (const UnmeasuredSpec& spec : unmeasured_specs) {
    if (sidecar.unmeasured.contains(std::string(spec.key))) return std::string(spec.explanation);
  }
  return "another layer or tool may be in the way; VK_LOADER_DEBUG=layer lists the layers";
}

}  // namespace

Checks check_installation() {
  const Installation files = installation();
  Checks checks = {{Verdict::heading, "Installation"}};
  for (const auto& [what, path] : {std::pair{"Vulkan layer", files.vulkan_library},
                                   {"its manifest", files.manifest},
                                   {"GL library", files.gl_library}}) {
    checks.push_back(
        access(path.c_str(), R_OK) == 0
            ? Check{Verdict::fine, fmt::format("{}: {}", what, path)}
            : Check{Verdict::fault, fmt::format("{}: cannot read {}; install again, and move the "
                                                "installed tree only as a whole",
                                                what, path)});
  }
  if (files.has_32bit) {
    checks.push_back({Verdict::fine, "32-bit libraries"});
  } else if (files.can_have_32bit) {
    checks.push_back({Verdict::advice,
                      "no 32-bit libraries, so 32-bit programs are not measured; "
                      "`scripts/install --32bit` adds them"});
  }
  return checks;
}

Checks check_device(const inspect::Device& device) {
  std::string title = device.gpu.name;
  report::append_part(title, ", ", device.driver);
  Checks checks = {{Verdict::heading, title}, check_stamps(device), check_tiling(device)};
  for (Check& check : check_counters(device)) checks.push_back(std::move(check));
  return checks;
}

Checks check_capture(const std::string& path, uint64_t events, std::chrono::nanoseconds elapsed) {
  const auto fault = [](const std::string& text) { return Checks{{Verdict::fault, text}}; };
  const std::optional<report::Sidecar> sidecar = report::read_sidecar(path).sidecar;
  if (!sidecar) {
    return fault(
        "the work ran, but the layer wrote no capture; VK_LOADER_DEBUG=all or "
        "LD_DEBUG=libs shows whether it is loaded");
  }
  report::Tally total;
  if (sidecar->rows.value_or(0) > 0) {
    report::Reader(path).read({}, [&](std::span<const report::Row> rows) {
      for (const report::Row& row : rows) total.add(row);
    });
  }
  if (total.events != events || !sidecar->complete) {
    return fault(fmt::format("only {} of {} were measured: {}", total.events,
                             report::counted(events, "event"), why_unmeasured(*sidecar)));
  }
  const std::string time = report::format_ns(total.ns);
  if (total.ns <= 0 || total.ns > static_cast<double>(elapsed.count())) {
    return fault(
        fmt::format("the timestamps are wrong: they give {} for work that ran within {}; "
                    "try a newer driver",
                    time, report::format_ns(static_cast<double>(elapsed.count()))));
  }
  return {{Verdict::fine, fmt::format("measured all of {}, which took {} on the GPU",
                                      report::counted(events, "event"), time)}};
}

std::string to_lines(const Checks& checks) {
  std::string lines;
  for (const Check& check : checks) {
    lines += fmt::format("{}{}{}\n", check_mark, static_cast<char>(check.verdict),
                         report::printable(check.text));
  }
  return lines;
}

Checks from_lines(std::string_view lines) {
  Checks checks;
  for (size_t mark = 0; (mark = lines.find(check_mark)) != lines.npos;) {
    lines.remove_prefix(mark + 1);
    const std::string_view line = lines.substr(0, lines.find('\n'));
    if (!line.empty())
      checks.push_back({static_cast<Verdict>(line[0]), std::string(line.substr(1))});
  }
  return checks;
}

}  // namespace drawmeter::cli
