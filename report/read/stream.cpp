#include "report/read/stream.h"

#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>

#include "base/os/standalone.h"
#include "report/common/user_error.h"

namespace drawmeter::report {
namespace {

class FileStream final : public Stream {
 public:
  FileStream(const std::string& path, std::string name)
      : name_(std::move(name)), file_(os::open_input(path)) {
    const Result<os::FileInfo> info = file_ ? file_->info() : file_.error();
    if (!info) fail(info.error());
    if (info->kind == os::FileInfo::Kind::regular) size_ = info->size;
  }

  double progress() const override { return size_ > 0 ? std::min(1.0, done_ / size_) : 0; }
  bool cut_short() const override { return false; }

 private:
  size_t read_some(char* data, size_t size) override {
    // The first end is the end: a capture that still grows must not resume in mid-line.
    if (ended_) return 0;
    const Result<size_t> count = file_->read(data, size);
    if (!count) fail(count.error());
    ended_ = *count == 0;
    done_ += *count;
    return *count;
  }

  [[noreturn]] void fail(const Error& error) const {
    throw UserError(error.during("cannot read " + name_, "give a capture from `drawmeter run`"));
  }

  std::string name_;
  Result<os::File> file_;
  double size_ = 0;
  double done_ = 0;
  bool ended_ = false;
};

class TextStream final : public Stream {
 public:
  explicit TextStream(std::string_view text) : rest_(text) {}

  double progress() const override { return 0; }
  bool cut_short() const override { return false; }

 private:
  size_t read_some(char* data, size_t size) override {
    const size_t count = rest_.copy(data, size);
    rest_.remove_prefix(count);
    return count;
  }

  std::string_view rest_;
};

// A stream that is made from the bytes of another.
class Decoder : public Stream {
 public:
  Decoder(std::unique_ptr<Stream> source, std::string name)
      : source_(std::move(source)), name_(std::move(name)) {}

  double progress() const final { return source_->progress(); }
  bool cut_short() const override { return source_->cut_short(); }

 protected:
  static constexpr size_t chunk_size = 1 << 17;

  // Decodes what it can into `output`, which holds `chunk_size` bytes, and takes what it has used
  // off `input`. Returns the size of the result.
  virtual size_t decode(std::string_view& input, char* output) = 0;

  [[noreturn]] void fail(std::string_view why) const {
    throw UserError(fmt::format("{}: {}", name_, why));
  }

 private:
  size_t read_some(char* data, size_t size) final {
    while (decoded_.empty()) {
      const size_t before = pending_.size();
      decoded_ = {output_.data(), decode(pending_, output_.data())};
      if (decoded_.empty() && pending_.size() == before && !refill()) return 0;
    }
    const size_t count = decoded_.copy(data, size);
    decoded_.remove_prefix(count);
    return count;
  }

  bool refill() {
    const size_t kept = pending_.size();
    input_.erase(0, input_.size() - kept);
    input_.resize(kept + chunk_size);
    input_.resize(kept + source_->read(input_.data() + kept, chunk_size));
    pending_ = input_;
    return input_.size() > kept;
  }

  std::unique_ptr<Stream> source_;
  std::string name_;
  std::string input_;
  std::string output_ = std::string(chunk_size, '\0');
  std::string_view pending_;
  std::string_view decoded_;
};

class ZstdDecoder final : public Decoder {
 public:
  using Decoder::Decoder;
  ~ZstdDecoder() override { ZSTD_freeDCtx(context_); }

  bool cut_short() const override { return in_frame_; }

 private:
  size_t decode(std::string_view& input, char* output) override {
    if (input.empty() && !in_frame_) return 0;
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{output, chunk_size, 0};
    const size_t result = ZSTD_decompressStream(context_, &out, &in);
    if (ZSTD_isError(result)) {
      fail(
          fmt::format("damaged zstd data ({}); `zstdcat FILE | drawmeter report -` reads what "
                      "comes before the damage",
                      ZSTD_getErrorName(result)));
    }
    in_frame_ = result != 0;
    input.remove_prefix(in.pos);
    return out.pos;
  }

  ZSTD_DCtx* context_ = ZSTD_createDCtx();
  bool in_frame_ = false;
};

class Utf16Decoder final : public Decoder {
 public:
  using Decoder::Decoder;

 private:
  size_t decode(std::string_view& input, char* output) override {
    if (!big_endian_ && input.size() >= 2) {
      big_endian_ = input.starts_with('\xfe');
      input.remove_prefix(2);
    }
    const auto unit = [&](size_t at) -> uint32_t {
      const uint8_t first = input[at], second = input[at + 1];
      return big_endian_ == true ? first << 8 | second : second << 8 | first;
    };
    size_t size = 0;
    while (input.size() >= 2 && size + 4 <= chunk_size) {
      const bool is_pair = unit(0) >> 10 == 0xd800 >> 10;
      if (is_pair && input.size() < 4) break;
      uint32_t code = unit(is_pair ? 2 : 0);
      if ((code >> 10 == 0xdc00 >> 10) != is_pair) fail("damaged UTF-16 text; save it as UTF-8");
      if (is_pair) code = 0x10000 + ((unit(0) & 0x3ff) << 10 | (code & 0x3ff));
      input.remove_prefix(is_pair ? 4 : 2);
      constexpr uint8_t lead_bits[] = {0, 0xc0, 0xe0, 0xf0};
      int more_bytes = (code >= 0x80) + (code >= 0x800) + is_pair;
      output[size++] = lead_bits[more_bytes] | code >> 6 * more_bytes;
      while (more_bytes-- > 0) output[size++] = 0x80 | (code >> 6 * more_bytes & 0x3f);
    }
    return size;
  }

  std::optional<bool> big_endian_;  // Known from the byte-order mark.
};

struct ForeignFormat {
  std::string_view magic;
  std::string_view advice;
};

constexpr ForeignFormat foreign_formats[] = {
    {"\x1f\x8b", "is compressed with gzip; use `zcat FILE | drawmeter report -`"},
    {"\xfd\x37zXZ", "is compressed with xz; use `xzcat FILE | drawmeter report -`"},
    {"PK\x03\x04", "is a workbook or a zip archive; save the sheet as CSV, or unpack it"},
};

}  // namespace

size_t Stream::read(char* data, size_t size) {
  size_t done = ahead_.copy(data, size);
  ahead_.erase(0, done);
  while (done < size) {
    const size_t count = read_some(data + done, size - done);
    if (count == 0) break;
    done += count;
  }
  return done;
}

bool Stream::starts_with(std::string_view prefix) {
  std::string next(prefix.size(), '\0');
  next.resize(read(next.data(), next.size()));
  ahead_.insert(0, next);
  return next == prefix;
}

std::unique_ptr<Stream> stream_of(std::string_view text) {
  return std::make_unique<TextStream>(text);
}

std::unique_ptr<Stream> decompressed(std::unique_ptr<Stream> source, const std::string& name) {
  return std::make_unique<ZstdDecoder>(std::move(source), name);
}

std::unique_ptr<Stream> open_stream(const std::string& path, const std::string& name) {
  std::unique_ptr<Stream> stream = std::make_unique<FileStream>(path, name);
  for (const ForeignFormat& format : foreign_formats) {
    if (stream->starts_with(format.magic))
      throw UserError(fmt::format("{} {}", name, format.advice));
  }
  if (stream->starts_with(zstd_magic)) stream = decompressed(std::move(stream), name);
  if (stream->starts_with("\xff\xfe") || stream->starts_with("\xfe\xff")) {
    stream = std::make_unique<Utf16Decoder>(std::move(stream), name);
  }
  return stream;
}

}  // namespace drawmeter::report
