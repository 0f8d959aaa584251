// The closing summary.
#pragma once

#include <string>
#include <vector>

#include "config/options.h"
#include "measure/model/tally.h"

namespace drawmeter {

struct Ending {
  std::string path;  // Empty for stderr.
  bool opened = false;
  bool saw_work = false;
  uint64_t frames_run = 0;
  bool has_forked = false;
  bool was_cut_short = false;
  bool is_gone = false;  // From its path.
};

std::vector<std::string> summary_lines(const Options& options, const Tally& tally,
                                       const Ending& ending);

}  // namespace drawmeter
