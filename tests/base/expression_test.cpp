#include <gmock/gmock.h>

#include "base/user_formula.h"
#include "tests/support/property.h"

namespace drawmeter::test {
namespace {

// With a time of 2, a count of 3, 5 events, and counters of 7 and nothing.
double value_of_formula(const std::string& text) {
  const Result<UserFormula> formula = UserFormula::parse("a=" + text);
  if (!formula) throw std::invalid_argument(formula.error().text());
  const double operands[] = {2, 3, 5, 7, std::nan("")};
  return formula->expression.evaluate([&](size_t operand) { return operands[operand]; });
}

std::string nested_sums(size_t depth) {
  std::string text;
  for (size_t i = 0; i < depth; ++i) text += "1+1*(";
  return text + "1" + std::string(depth, ')');
}

TEST(Formulas, FollowTheUsualRules) {
  EXPECT_EQ(value_of_formula("time_us + count * event_count"), 17);
  EXPECT_EQ(value_of_formula("(time_us+count)*event_count"), 25);
  EXPECT_EQ(value_of_formula("20 - 5 - 3"), 12);
  EXPECT_EQ(value_of_formula("24 / 4 / 2"), 3);
  EXPECT_EQ(value_of_formula("2 * -x:y - -1.5e1 + .5"), 1.5);
  EXPECT_EQ(value_of_formula("x:'% a / (b)' * x:'% a / (b)'"), 49);
  EXPECT_EQ(value_of_formula(nested_sums(32)), 33);
  EXPECT_FALSE(std::signbit(value_of_formula("-0")));
}

TEST(Formulas, HaveNoValueIfAnyStepHasNone) {
  for (const char* text :
       {"1 / 0", "0 / 0", "1 / (1 / (count - 3))", "x:a + 0 * x:b", "1 / (1e308 * 10)"}) {
    EXPECT_TRUE(std::isnan(value_of_formula(text))) << text;
  }
}

TEST(Formulas, ABadOneIsNamedWithThePlace) {
  const std::pair<std::string, const char*> cases[] = {
      {"a=1 + * 2", "bad formula 'a' at character 5 ('* 2'): expected a number, a name or ("},
      {"a=(1 + 2", "at its end: expected )"},
      {"a=1 2", "at character 3 ('2'): expected +, -, * or /"},
      {"a=", "at its end: expected a number"},
      {"a=2 * time", "at character 5 ('time'): it is no operand; write SOURCE:NAME"},
      {"a=user:b", "at character 1 ('user:b'): it is no operand"},
      {"a=oa:'Busy", "at character 4 (''Busy'): expected a name"},
      {"a=1e999", "at character 1 ('1e999'): the number is malformed or out of range"},
      {"a=" + nested_sums(33),
       "at character 165 ('(1))))))))))))))))))...'): it is nested more than 32 deep"},
      {"a=" + std::string(1001, '1'), "it is longer than 1000 characters"},
      {"time_us/count", "write NAME=EXPRESSION"},
      {"=1", "write NAME=EXPRESSION"},
      {"a\"b=1", "write NAME=EXPRESSION"}};
  for (const auto& [definition, message] : cases) {
    const Result<UserFormula> formula = UserFormula::parse(definition);
    ASSERT_FALSE(formula) << definition;
    EXPECT_THAT(formula.error().text(), testing::HasSubstr(message));
  }
}

// A random tree, written out with only the parentheses that it needs.
struct WrittenTree {
  std::string text;
  double value;
  int binding;  // 0 for a sum, 1 for a product, 2 for a number.
};

WrittenTree any_tree(int depth) {
  if (depth == 0 || *rc::gen::inRange(0, 4) == 0) {
    const int number = *rc::gen::inRange(1, 10);
    return {std::to_string(number), static_cast<double>(number), 2};
  }
  const char sign = *rc::gen::elementOf(std::string("+-*/"));
  const WrittenTree a = any_tree(depth - 1), b = any_tree(depth - 1);
  const int binding = sign == '*' || sign == '/';
  const double quotient = b.value == 0 ? std::nan("") : a.value / b.value;
  return {(a.binding < binding ? "(" + a.text + ")" : a.text) + sign +
              (b.binding <= binding ? "(" + b.text + ")" : b.text),
          sign == '+'   ? a.value + b.value
          : sign == '-' ? a.value - b.value
          : sign == '*' ? a.value * b.value
                        : quotient,
          binding};
}

TEST(Formulas, AnyTreeReadsBackAsItsValue) {
  check_property([] {
    const WrittenTree tree = any_tree(5);
    const double value = value_of_formula(tree.text);
    RC_ASSERT(value == tree.value || (std::isnan(value) && std::isnan(tree.value)));
  });
}

}  // namespace
}  // namespace drawmeter::test
