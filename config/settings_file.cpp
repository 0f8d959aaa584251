#include "config/settings_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "config/environment.h"
#include "config/message.h"
#include "config/text.h"

namespace drawmeter {
namespace {

constexpr char settings_file_name[] = "vk_layer_settings.txt";
// The explicit layer's name in lower case, less VK_LAYER_.
constexpr std::string_view key_prefix = "drawmeter_measure.";
constexpr off_t largest_settings_file = 1 << 20;

std::string configurators_file() {
  const std::string data = variable("XDG_DATA_HOME");
  return (data.empty() ? variable("HOME") + "/.local/share" : data) + "/vulkan/settings.d/" +
         settings_file_name;
}

// In the order of Khronos's layers, so that all the layers of a program read the same file.
std::string find_settings_file() {
  struct stat status {};
  std::string path = configurators_file();
  if (stat(path.c_str(), &status) == 0) return path;
  path = variable("VK_LAYER_SETTINGS_PATH");
  if (stat(path.c_str(), &status) != 0) return settings_file_name;
  return S_ISDIR(status.st_mode) ? path + "/" + settings_file_name : path;
}

// Returns why it cannot be read, if so. A FIFO must not hold the program up.
std::string read_small_file(const std::string& path, struct stat& status, std::string& text) {
  if (S_ISCHR(status.st_mode)) return {};  // Such as /dev/null, for no settings.
  if (!S_ISREG(status.st_mode)) return "it is not a regular file";
  if (status.st_size > largest_settings_file) return "it is larger than 1 MiB";
  text.resize(status.st_size);
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  const ssize_t size =
      file >= 0 && fstat(file, &status) == 0 ? read(file, text.data(), text.size()) : -1;
  const int error = errno;
  if (file >= 0) close(file);
  text.resize(std::max<ssize_t>(size, 0));
  return size < 0 ? error_text(error) : "";
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : !text.empty());
  return line;
}

std::string_view unquoted(std::string_view value) {
  const bool is_quoted = value.size() >= 2 && value.front() == '"' && value.back() == '"';
  return is_quoted ? value.substr(1, value.size() - 2) : value;
}

bool mentions_us(std::string_view text) {
  return lower_case(text).find("drawmeter") != std::string::npos;
}

}  // namespace

LayerSettings parse_settings_file(std::string_view text, const std::string& path) {
  std::string without_zeros(text);
  if (std::erase(without_zeros, '\0') > 0 && mentions_us(without_zeros)) {
    return {.error = path + " is not UTF-8 text; save it as UTF-8"};
  }
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

  LayerSettings settings;
  for (size_t number = 1; !text.empty(); ++number) {
    std::string_view line = take_line(text);
    line = trim(line.substr(0, line.find('#')));
    const size_t equals = line.find('=');
    const std::string key = lower_case(trim(line.substr(0, equals)));
    if (!mentions_us(key)) continue;
    if (equals == std::string_view::npos || !key.starts_with(key_prefix)) {
      return {.error = "in " + path + ":" + std::to_string(number) + ": cannot read '" +
                       excerpt(line) + "'; write " + std::string(key_prefix) + "OPTION = VALUE"};
    }
    settings.list.push_back({key.substr(key_prefix.size()),
                             std::string(unquoted(trim(line.substr(equals + 1)))), path, number});
  }
  return settings;
}

LayerSettings read_settings_file() {
  if (is_disabled()) return {};
  const std::string path = find_settings_file();
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
  std::string text;
  if (const std::string why = read_small_file(path, status, text); !why.empty()) {
    // It may well be meant for other layers, so measuring goes on.
    say("ignoring " + path + ": " + why + "; mend or remove it");
    return {};
  }
  LayerSettings settings = parse_settings_file(text, path);
  // In a shared folder such as /tmp, a stranger could choose which file of the user's we overwrite.
  const bool is_trusted = status.st_uid == geteuid() || status.st_uid == 0 ||
                          path != settings_file_name || variable("VK_LAYER_SETTINGS_PATH") == path;
  if (is_trusted || settings == LayerSettings{}) return settings;
  say("ignoring ./" + path + ", which is another user's; to use it, set VK_LAYER_SETTINGS_PATH=.");
  return {};
}

}  // namespace drawmeter
