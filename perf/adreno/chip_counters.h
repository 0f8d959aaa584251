// The counters that a chip has, and the choice among them that fits its hardware.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "perf/adreno/assignment.h"
#include "perf/adreno/equation.h"
#include "perf/layout.h"
#include "perf/selection.h"

namespace drawmeter::perf::adreno {

struct Plan {
  std::vector<Slot> slots;
  Layout layout;               // Its raw values are the slots', and then the ticks that passed.
  std::vector<Error> notices;  // What was left out, and why.
};

class ChipCounters {
 public:
  // `max_hz` is NaN if unknown. `events` name further countables.
  static Result<ChipCounters> make(const Chip& chip, double max_hz,
                                   std::span<const Event> events = {});

  const Catalogue& catalogue() const { return catalogue_; }

  // As select(), but a countable that is named by its selector joins the catalogue first.
  Selection choose(std::span<const std::string> names);

  // Takes the chosen counters in order, each if all that it needs fits. A group that `free` lacks
  // is one that the backend cannot reach.
  Plan plan(const Selection& selection, const FreeCounters& free) const;

 private:
  ChipCounters(Generation generation, std::span<const Event> events);

  void add_countable(const NamedCountable& named);
  Error shortage(const Group& group, uint32_t free, std::span<const CounterId> left,
                 std::span<const CounterId> taken) const;
  Layout layout(std::span<const CounterId> taken, std::span<const Slot> slots) const;

  Countables names_;
  Catalogue catalogue_;
  std::vector<Equation> equations_;  // One per counter.
};

}  // namespace drawmeter::perf::adreno
