// libFuzzer targets. The parsers are compiled in, since they need Clang's instrumentation.
#include <cstdlib>
#include <utility>

#include "base/expression.cpp"
#include "base/text.cpp"
#include "base/user_formula.cpp"
#include "perf/intel/chip.cpp"
#include "perf/intel/decoder.cpp"
#include "perf/intel/equation.cpp"
#include "perf/intel/recording.cpp"
#include "perf/intel/report.cpp"
#include "perf/intel/topology.cpp"

using namespace drawmeter;
using namespace drawmeter::perf;
using namespace drawmeter::perf::intel;

namespace {

Chip chosen_chip(uint8_t choice) {
  constexpr uint32_t ids[] = {0x0412, 0x1616, 0x1912, 0x9a49, 0x7d45, 0x64a0};
  const uint32_t id = ids[choice % std::size(ids)];
  return {id, 0, *platform_of(id), {{{0, 0, 8}, {0, 1, 8}}}, 19'200'000, 36, id == 0x7d45};
}

void check_sample(const Sample& sample) {
  if (sample.lost != sample.raws.empty()) std::abort();
}

}  // namespace

extern "C" int fuzz_records(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  Decoder decoder(chosen_chip(data[0]), {slot::time, slot::a, slot::pec + 63});
  if (data[0] & 0x80) decoder.clock_was(size << 24);
  RecordParser parser(std::as_bytes(std::span(data + 1, size - 1)));
  while (const std::optional<Record> record = parser.next()) decoder.take(*record, check_sample);
  return 0;
}

// The input follows a sound header, or is laid over one, or few inputs would get past the header.
extern "C" int fuzz_recording(const uint8_t* data, size_t size) {
  if (size < 2) return 0;
  std::vector<std::byte> file;
  const RecordingWriter writer({chosen_chip(data[0]), "Set"}, [&](Bytes bytes) {
    file.insert(file.end(), bytes.begin(), bytes.end());
  });
  const size_t at = std::min<size_t>(data[1] * 2, file.size());
  file.resize(std::max(file.size(), at + size - 2));
  std::memcpy(file.data() + at, data + 2, size - 2);

  Bytes rest = file;
  Result<RecordingReader> reader = RecordingReader::open([&](std::span<std::byte> buffer) {
    const size_t count = std::min({rest.size(), buffer.size(), size_t{100}});
    std::memcpy(buffer.data(), rest.data(), count);
    rest = rest.subspan(count);
    return count;
  });
  if (!reader) return 0;
  const Chip& chip = reader->header().chip;
  if (chip.variables().empty() || chip.chipsets().empty()) std::abort();
  Decoder decoder(chip, {slot::time});
  for (auto record = reader->next(); record && *record; record = reader->next()) {
    if (reader->clocks()) decoder.clock_was(reader->clocks()->ticks);
    if (!decoder.take(**record, check_sample)) std::abort();
  }
  return 0;
}

extern "C" int fuzz_equation(const uint8_t* data, size_t size) {
  Result<Equation> equation =
      Equation::compile({reinterpret_cast<const char*>(data), size}, [](std::string_view name) {
        if (name == "Unknown") return Result<Equation>(Equation::constant(std::nullopt));
        return Equation::compile(name == "Half" ? "1 2 FDIV" : "1 63 << 1 63 << FMUL", nullptr);
      });
  if (!equation) return 0;
  equation->convert(size % 2 == 0);
  const Value value = equation->evaluate(std::vector(slot::count, Value::integer(size << 53)));
  if (value && value.is_integer() == (size % 2 == 0)) std::abort();
  return 0;
}

// A formula either reads back as itself and can be computed, or gets one short line.
extern "C" int fuzz_formula(const uint8_t* data, size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  std::vector<UserFormula> formulas;
  const Result<void> added = UserFormula::add_to(formulas, size % 8 == 0 ? text : "a=" + text);
  const std::string message = added.error().text();
  if (message.size() > 300 || message.find('\n') != std::string::npos) std::abort();
  for (const UserFormula& formula : formulas) {
    if (*UserFormula::parse(formula.name + "=" + formula.text) != formula) std::abort();
    const std::vector<double> operands(UserFormula::first_counter + formula.counters.size(), 3);
    if (std::isinf(formula.expression.evaluate([&](size_t index) { return operands.at(index); })))
      std::abort();
  }
  return 0;
}
