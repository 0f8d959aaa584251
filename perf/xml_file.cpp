#include "perf/xml_file.h"

#include <expat.h>

#include <memory>

#include "base/os/file.h"
#include "base/os/process.h"

namespace drawmeter::perf {
namespace {

// Four times Intel's largest.
constexpr size_t max_file_size = 64 << 20, max_elements = 500'000;

class XmlParser {
 public:
  explicit XmlParser(const XmlVisitor& visit) : visit_(visit) {
    if (!expat_) throw std::bad_alloc();
    XML_SetUserData(expat_.get(), this);
    XML_SetStartElementHandler(expat_.get(), [](void* self, const char* tag, const char** pairs) {
      static_cast<XmlParser*>(self)->step([&](XmlParser& parser) -> Result<bool> {
        if (++parser.elements_ > max_elements) return Error{"there are too many elements"};
        return parser.visit_({tag, pairs});
      });
    });
    // Entities can swell a small file, and Mesa's have none.
    XML_SetStartDoctypeDeclHandler(
        expat_.get(), [](void* self, const char*, const char*, const char*, int) {
          static_cast<XmlParser*>(self)->step(
              [](XmlParser&) { return Error{"a DOCTYPE is not allowed"}; });
        });
  }

  // On failure, the reason is to follow the file's name.
  Result<void> parse(const os::File& file) {
    std::vector<char> chunk(16 << 10);
    for (size_t total = 0; total <= max_file_size;) {
      const Result<size_t> size = file.read(chunk.data(), chunk.size());
      if (!size) return Error{": " + size.error().reason};
      const bool ended = *size == 0;
      if (XML_Parse(expat_.get(), chunk.data(), *size, ended) != XML_STATUS_OK) return stopped();
      if (ended) return {};
      total += *size;
    }
    return Error{": it is too large"};
  }

 private:
  // No exception may pass through Expat.
  template <class Step>
  void step(const Step& take) {
    try {
      goes_on_ = take(*this);
    } catch (const std::bad_alloc&) {
      goes_on_ = Error{"out of memory"};  // Short enough to need none.
    }
    if (!goes_on_.value_or(false)) XML_StopParser(expat_.get(), XML_FALSE);
  }

  Result<void> stopped() const {
    if (goes_on_ && !*goes_on_) return {};
    const std::string reason =
        goes_on_ ? XML_ErrorString(XML_GetErrorCode(expat_.get())) : goes_on_.error().reason;
    return Error{", line " + std::to_string(XML_GetCurrentLineNumber(expat_.get())) + ": " +
                 reason};
  }

  const XmlVisitor& visit_;
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> expat_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
  size_t elements_ = 0;
  Result<bool> goes_on_ = true;
};

}  // namespace

std::vector<std::string> metric_folders() {
  const std::string list = os::data_home() + ":" + os::data_folders() + ":";
  std::vector<std::string> folders;
  for (size_t start = 0, end = 0; (end = list.find(':', start)) != list.npos; start = end + 1) {
    folders.push_back(list.substr(start, end - start) + "/drawmeter/metrics");
  }
  return folders;
}

std::string XmlElement::operator[](std::string_view name) const {
  for (const char** pair = attributes_; *pair; pair += 2) {
    if (name == pair[0]) return pair[1];
  }
  return {};
}

Result<void> read_xml_file(const std::string& path, const XmlVisitor& visit) {
  // Waiting for a FIFO would hang the program.
  const Result<os::File> file = os::File::open(path, os::File::reading | os::File::no_wait);
  const Result<void> read =
      file ? XmlParser(visit).parse(*file) : Error{": " + file.error().reason};
  if (read) return {};
  return Error{"cannot read " + path + read.error().reason};
}

}  // namespace drawmeter::perf
