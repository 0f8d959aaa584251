// Reports, recordings and metric files that the tests make, with none of the product's code.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "perf/intel/replay.h"
#include "tests/support/requirements.h"

namespace drawmeter::test {

namespace intel = perf::intel;

template <class Field>
std::string& put(std::string& bytes, size_t offset, Field value) {
  std::memcpy(&bytes[offset], &value, sizeof value);
  return bytes;
}

inline intel::Bytes bytes_in(const std::string& text) { return std::as_bytes(std::span(text)); }

inline std::string record(uint32_t type, const std::string& payload = "") {
  std::string header(8, '\0');
  put<uint32_t>(header, 0, type);
  return put<uint16_t>(header, 6, 8 + payload.size()) + payload;
}

// A report of gen8 to gen12, in which A1 counts vertex threads.
inline std::string report(uint32_t timestamp, uint32_t vs_threads, uint32_t context = 7,
                          uint32_t id = 1 << 19 | 1 << 16) {
  std::string bytes(256, '\0');
  put(bytes, 0, id);
  put(bytes, 4, timestamp);
  put(bytes, 8, context);
  return put(bytes, 20, vs_threads);
}

inline std::string clocks_record(uint64_t cpu_ns, uint64_t ticks, uint32_t first_type = 65536) {
  std::string payload(16, '\0');
  put(payload, 0, cpu_ns);
  return record(first_type + 3, put(payload, 8, ticks));
}

// Of a GPU with two subslices of 8 EUs, whose tick is 100 ns.
inline std::string recording_header(uint32_t pci_id = 0x9a49, uint32_t format = 10,
                                    uint32_t first_type = 65536) {
  std::string version(8, '\0'), device(336, '\0');
  put<uint64_t>(device, 0, 10'000'000);
  put(device, 8, pci_id);
  put(device, 32, format);
  device.replace(36, 5, "Small");
  device.replace(292, 36, "11111111-2222-3333-4444-555555555555");
  const std::string topology("\0\0\1\0\2\0\10\0\1\0\1\0\2\0\1\0\1\3\377\377\0\0\0\0", 24);
  return record(first_type, put(version, 0, 1)) + record(first_type + 1, device) +
         record(first_type + 2, topology);
}

inline std::string counter_xml(const std::string& name, const std::string& equation,
                               const std::string& more = "units='events' data_type='uint64'") {
  return "<counter symbol_name='" + name + "' equation='" + equation + "' " + more + "/>\n";
}

inline std::string set_xml(const std::string& name, const std::string& content,
                           const std::string& chipset = "TGLGT2") {
  return "<set symbol_name='" + name + "' chipset='" + chipset +
         "' hw_config_guid='11111111-2222-3333-4444-555555555555'>\n" + content +
         "<register_config type='FLEX'><register address='0xE458' value='0x1'/></register_config>"
         "</set>\n";
}

inline std::string metrics_xml(const std::string& sets) {
  return "<metrics>" + sets + "</metrics>";
}

template <class T>
T value_of(Result<T> result) {
  if (!result) fail(result.error().text());
  return std::move(*result);
}

template <class T>
std::string error_of(const Result<T>& result) {
  return result ? "no error" : result.error().text();
}

inline intel::Chip chip_of(uint32_t pci_id) {
  return {.pci_id = pci_id,
          .platform = value_of(intel::platform_of(pci_id)),
          .topology = {{{0, 0, 8}, {0, 1, 8}}},
          .timestamp_hz = 10'000'000};
}

inline intel::RecordingReader::Input input_of(std::string bytes) {
  return [bytes = std::move(bytes), at = size_t{0}](std::span<std::byte> buffer) mutable {
    const size_t count = bytes.copy(reinterpret_cast<char*>(buffer.data()), buffer.size(), at);
    at += count;
    return count;
  };
}

}  // namespace drawmeter::test
