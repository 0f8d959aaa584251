#include "measure/csv.h"

#include "measure/output_file.h"
#include "tests/support/csv.h"
#include "tests/support/property.h"

namespace drawmeter::test {
namespace {

TEST(Csv, ARowHasIntelMeasuresFormat) {
  const drawmeter::Row row{.start = 8123456,
                           .end = 8124416,
                           .busy = 960,
                           .tick_ns = exact_tick_ns(52.083332F),
                           .frame = 12,
                           .batch = 37,
                           .pass = 5,
                           .index = 3,
                           .events = 1,
                           .count = 36,
                           .shaders = &ShaderSet::of({0x1a2b3c4d, 0, 0, 0, 0xc79091a}, 0, "sky"),
                           .type = EventType::draw_indexed,
                           .flags = flag::tiled | flag::barrier,
                           .label = "a, b",
                           .target = "4x4 R8"};
  EXPECT_EQ(RowFormatter().format(row, 8),
            "8123456,8124416,12,37,0,5,3,1,draw indexed,36,0x1a2b3c4d,0x0,0x0,0x0,0xc79091a,0x0,"
            "0x0,0x0,0.417,50.000,0,tiled|barrier,\"a, b\",sky,4x4 R8\n");
}

TEST(Csv, TextStaysText) {
  EXPECT_EQ(format_text("say \"hi\""), "\"say \"\"hi\"\"\"");
  EXPECT_EQ(format_text("a\r\nb\t\x7f\xc2\x85"), "a  b   ");
  EXPECT_EQ(format_text("=1+1"), "'=1+1");
  EXPECT_EQ(format_text("-a,b"), "\"'-a,b\"");
  EXPECT_EQ(format_text("é影🙂"), "é影🙂");
  // A stray byte, an overlong form, a surrogate, and a character that was cut.
  EXPECT_EQ(format_text("\xff \xc0\x80 \xed\xa0\x80 \xe5\xbd"), "? ?? ??? ??");
}

TEST(Csv, AnyBytesMakeOneCell) {
  check_property([](const std::string& text) {
    const std::vector<Words> lines = parse_csv("a," + format_text(text) + ",b\n");
    RC_ASSERT(lines.size() == 1U && lines[0].size() == 3U);
  });
}

TEST(OutputFile, ThePidGoesBeforeTheExtension) {
  EXPECT_EQ(tagged_path("/a/b.csv", "7"), "/a/b.7.csv");
  EXPECT_EQ(tagged_path("/a/b.csv.zst", "7"), "/a/b.7.csv.zst");
  EXPECT_EQ(tagged_path("/a.d/b", "7"), "/a.d/b.7");
  EXPECT_EQ(tagged_path("/a/.b", "7"), "/a/.b.7");
}

}  // namespace
}  // namespace drawmeter::test
