#include "config/environment.h"

#include <gtest/gtest.h>

#include <cstdlib>

namespace drawmeter::test {
namespace {

std::optional<Settings> settings_with(const char* drawmeter, const char* intel_measure,
                                      const char* disable = nullptr) {
  for (const auto& [name, value] : {std::pair{"DRAWMETER", drawmeter},
                                    {"INTEL_MEASURE", intel_measure},
                                    {"DRAWMETER_DISABLE", disable}}) {
    value ? setenv(name, value, 1) : unsetenv(name);
  }
  return settings_from_environment();
}

std::optional<Mode> mode_with(const char* drawmeter, const char* intel_measure,
                              const char* disable = nullptr) {
  const std::optional<Settings> settings = settings_with(drawmeter, intel_measure, disable);
  return settings ? std::optional(settings->options.mode) : std::nullopt;
}

TEST(Environment, OurVariableComesFirstEvenIfEmpty) {
  EXPECT_EQ(mode_with("rt", "frame"), Mode::rt);
  EXPECT_EQ(mode_with("", "frame"), Mode::draw);
  EXPECT_EQ(mode_with(nullptr, "frame"), Mode::frame);
  EXPECT_EQ(mode_with(nullptr, nullptr), Mode::draw);
}

TEST(Environment, MeasuringIsOffWhenDisabledMistypedOrMeantForAnother) {
  EXPECT_EQ(mode_with("rt", nullptr, "1"), std::nullopt);
  EXPECT_EQ(mode_with("rtt", nullptr), std::nullopt);
  EXPECT_EQ(mode_with("rt,process=vkcube", nullptr), std::nullopt);
  EXPECT_EQ(mode_with("rt,process=config_test", nullptr), Mode::rt);
}

TEST(Environment, PlaceholdersAreFilledInOnce) {
  EXPECT_EQ(expand_placeholders("%n-%p.%%p.%x%", {.name = "a%p", .pid = 7}), "a%p-7.%p.%x%");
}

TEST(Environment, AProgramsNameCannotSteerAPath) {
  EXPECT_EQ(Program::name_from("/usr/bin/vkcube"), "vkcube");
  EXPECT_EQ(Program::name_from("Z:\\games\\Game.exe"), "Game.exe");
  for (const char* argument : {"", "..", "a/..", "a/"}) {
    EXPECT_EQ(Program::name_from(argument), "program");
  }
}

}  // namespace
}  // namespace drawmeter::test
