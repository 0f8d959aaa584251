#include <gmock/gmock.h>

#include <map>

#include "config/option_string.h"
#include "measure/record/frame_clock.h"

namespace drawmeter::test {
namespace {

using Signal = FrameClock::Signal;
using Stamping = FrameClock::Stamping;

// The captured frames among the first 12, if `commands` are written during the frames given.
std::vector<int> captured(const std::string& text, const std::map<int, int64_t>& commands = {}) {
  const Options options = parse_options(text)->options;
  FrameClock clock(options);
  std::vector<int> frames;
  for (int frame = 0; frame < 12; ++frame, clock.next_frame()) {
    const bool from_start = clock.capturing();
    if (commands.contains(frame)) clock.command(commands.at(frame));
    EXPECT_EQ(clock.capturing(), from_start) << "a frame is captured whole or not at all";
    if (from_start) frames.push_back(frame);
  }
  return frames;
}

TEST(Window, IsExactlyStartAndCount) {
  EXPECT_THAT(captured("start=0,count=2"), testing::ElementsAre(0, 1));
  EXPECT_THAT(captured("count=1"), testing::ElementsAre(0));
  EXPECT_THAT(captured("start=10"), testing::ElementsAre(10, 11));
}

TEST(Window, FollowsTheFifo) {
  using testing::ElementsAre;
  EXPECT_THAT(captured("control=f"), testing::IsEmpty());
  EXPECT_THAT(captured("control=f", {{1, 3}}), ElementsAre(3, 4, 5));
  EXPECT_THAT(captured("control=f", {{1, -1}, {5, 0}}), ElementsAre(3, 4, 5));
  EXPECT_THAT(captured("control=f", {{1, 3}, {2, 0}}), testing::IsEmpty());
  EXPECT_THAT(captured("control=f", {{0, 9}, {3, 1}, {7, 1}}), ElementsAre(2, 3, 4, 9));
  EXPECT_THAT(captured("control=f", {{0, 1}, {1, 1}}), ElementsAre(2));
  EXPECT_THAT(captured("control=f,start=1,count=1", {{5, 1}}), ElementsAre(1, 7));
  EXPECT_THAT(captured("control=f,start=9", {{1, 1}}), ElementsAre(3));
}

TEST(Window, OneTimeBuffersAreStampedOnlyNearIt) {
  const Options options = parse_options("start=100,count=1")->options;
  FrameClock clock(options);
  EXPECT_EQ(clock.stamping(), Stamping::reusable);
  while (clock.frame() < 97) clock.next_frame();
  EXPECT_EQ(clock.stamping(), Stamping::all);
  while (clock.frame() < 101) clock.next_frame();
  EXPECT_EQ(clock.stamping(), Stamping::none);
}

// For each letter, whether it ends a frame: w is a submit with work, e one without, p a present,
// m a mark, + and - a window that comes and goes, and t the passing of 4 ms.
std::string boundaries(const std::string& text, std::string_view steps) {
  const Options options = parse_options(text)->options;
  FrameClock clock(options);
  const std::map<char, Signal> signals = {{'w', Signal::submit},
                                          {'e', Signal::submit},
                                          {'p', Signal::present},
                                          {'m', Signal::mark},
                                          {'t', Signal::time}};
  std::string ends;
  uint64_t now = 0;
  for (const char step : steps) {
    if (step == '+') clock.add_windows(1);
    if (step == '-') clock.add_windows(-1);
    if (step == 'w') clock.note_work(now);
    if (step == 't') now += 4'000'000;
    const bool ended = signals.contains(step) && clock.ends_frame(signals.at(step), now);
    if (ended) clock.next_frame();
    ends += ended ? '|' : '.';
  }
  return ends;
}

TEST(Boundary, IsEachSubmitWithWorkUntilThereIsAWindow) {
  EXPECT_EQ(boundaries("", "wew+wwp-w"), "|.|...|..");
  EXPECT_EQ(boundaries("", "+w-w"), "...|");
}

TEST(Boundary, AMarkAndItsPresentAreOne) { EXPECT_EQ(boundaries("", "+wmpwmp"), "..|..|."); }

TEST(Boundary, CanBeChosen) {
  EXPECT_EQ(boundaries("boundary=present", "wwpw"), "..|.");
  EXPECT_EQ(boundaries("boundary=submit", "+wpwe"), ".|.|.");
  EXPECT_EQ(boundaries("boundary=10ms", "tttwptwttt"), "........|.");
}

}  // namespace
}  // namespace drawmeter::test
