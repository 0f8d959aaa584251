#include <nlohmann/json.hpp>

#include "base/json_writer.h"
#include "tests/support/property.h"

namespace drawmeter::test {
namespace {

template <class Value>
nlohmann::json read_back(const Value& value) {
  JsonWriter json(0);
  json.value(value);
  return nlohmann::json::parse(json.text());
}

TEST(JsonWriter, AnyBytesAndNumbersGiveJsonThatReadsBack) {
  EXPECT_EQ(read_back("a\"\\\n\x01</é"), "a\"\\\n\x01</é");
  EXPECT_EQ(read_back("a\xff"), "a\ufffd");
  check_property([] {
    RC_ASSERT(read_back(*rc::gen::arbitrary<std::string>()).is_string());
    const double number = std::ldexp(*rc::gen::arbitrary<double>(), *rc::gen::inRange(-90, 90));
    RC_ASSERT(read_back(number).get<double>() == number);
  });
}

}  // namespace
}  // namespace drawmeter::test
