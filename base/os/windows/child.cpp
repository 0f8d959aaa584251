#include "base/os/windows/child.h"

#include <algorithm>
#include <cerrno>

#include "base/os/standalone.h"
#include "base/text.h"
#include "base/windows_quoting.h"

namespace drawmeter::os {
namespace {

constexpr DWORD longest_path = 32768;

// CreateProcess would look in our own folder first, and find no batch file.
std::optional<std::string> find_program(const std::string& name) {
  const std::wstring folders = to_utf16(".;" + get_env("PATH"));
  for (const std::string ending : {".exe", ".com", ".bat", ".cmd", ""}) {
    const std::wstring found = filled_text([&](wchar_t* to, DWORD size) {
      return SearchPathW(folders.c_str(), to_utf16(name + ending).c_str(), nullptr, size, to,
                         nullptr);
    });
    if (!found.empty() && !(GetFileAttributesW(found.c_str()) & FILE_ATTRIBUTE_DIRECTORY))
      return to_utf8(found);
  }
  return std::nullopt;
}

struct CommandLine {
  std::string program, line;
};

CommandLine program_line(const std::string& program, const std::vector<std::string>& command) {
  std::string line;
  for (const std::string& word : command) {
    const bool is_plain = !word.empty() && word.find_first_of(" \t\n\v\"") == word.npos;
    line += (line.empty() ? "" : " ") + (is_plain ? word : in_windows_quotes(word));
  }
  return {program, line};
}

// cmd acts on & | < > and ^ outside quotes, and knows no \". Nothing escapes a % on its command
// line, but what a variable holds is not expanded again.
Result<CommandLine> batch_line(const std::string& batch, const std::vector<std::string>& command) {
  std::string line = in_windows_quotes(batch);
  for (const std::string& word : std::span(command).subspan(1)) {
    if (word.find_first_of("\r\n") != word.npos)
      return Error{"a batch file cannot take a line break in an argument", "leave it out"};
    const bool is_plain = !word.empty() && word.find_first_of(" \t\"&|<>^(),;=") == word.npos;
    line += ' ' + (is_plain ? word : in_windows_quotes(word, "\"\""));
  }
  set_env("DRAWMETER_RUN_BATCH", line);
  return CommandLine{get_env("SystemRoot") + "\\system32\\cmd.exe",
                     R"(cmd.exe /d /v:off /s /c "%DRAWMETER_RUN_BATCH%")"};
}

// Other handles of ours must stay out of a process that may outlive us: whoever reads our output
// would wait for it.
class InheritedHandles {
 public:
  explicit InheritedHandles(const std::array<HANDLE, 4>& handles) {
    for (HANDLE handle : handles) {
      if (std::ranges::count(listed_, handle) == 0 &&
          SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT)) {
        listed_.push_back(handle);
      }
    }
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    memory_.resize(size);
    InitializeProcThreadAttributeList(list(), 1, 0, &size);
    UpdateProcThreadAttribute(list(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, listed_.data(),
                              listed_.size() * sizeof(HANDLE), nullptr, nullptr);
  }
  InheritedHandles(const InheritedHandles&) = delete;
  ~InheritedHandles() { DeleteProcThreadAttributeList(list()); }

  LPPROC_THREAD_ATTRIBUTE_LIST list() {
    return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(memory_.data());
  }

 private:
  std::vector<HANDLE> listed_;
  std::vector<std::byte> memory_;
};

Error start_error(const std::string& program, DWORD code) {
  constexpr DWORD elevation_required = 740;  // mingw-w64 has no name for it.
  if (code != elevation_required) return win32_error(code);
  return {"'" + program + "' runs only as an administrator",
          "start drawmeter from a terminal that does too"};
}

Result<Handle> start_process(const CommandLine& command, const Start& start) {
  const std::array<HANDLE, 4> handles = start.handles.value_or(
      std::array<HANDLE, 4>{GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(STD_OUTPUT_HANDLE),
                            GetStdHandle(STD_ERROR_HANDLE)});
  InheritedHandles inherited(handles);
  STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup,
                                         .dwFlags = STARTF_USESTDHANDLES,
                                         .hStdInput = handles[0],
                                         .hStdOutput = handles[1],
                                         .hStdError = handles[2]},
                         .lpAttributeList = start.handles ? inherited.list() : nullptr};
  PROCESS_INFORMATION made{};
  // It must be in the family before it can start another.
  if (!CreateProcessW(to_utf16(command.program).c_str(), to_utf16(command.line).data(), nullptr,
                      nullptr, TRUE, start.flags | CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT,
                      nullptr, nullptr, &startup.StartupInfo, &made)) {
    const DWORD code = GetLastError();
    return start_error(command.program, code);
  }
  if (start.family) AssignProcessToJobObject(start.family->handle(), made.hProcess);
  ResumeThread(made.hThread);
  CloseHandle(made.hThread);
  return Handle(made.hProcess);
}

}  // namespace

Family::Family() : job_(CreateJobObjectW(nullptr, nullptr)) { set_ends_with_us(false); }

void Family::set_ends_with_us(bool ends) const {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  // Without this, a launcher that asks to start its game outside any job would fail.
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_BREAKAWAY_OK | (ends ? JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE : 0);
  SetInformationJobObject(handle(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

std::vector<RunningProcess> Family::running() const {
  struct {
    DWORD assigned, listed;
    ULONG_PTR ids[1024];
  } list{};
  QueryInformationJobObject(handle(), JobObjectBasicProcessIdList, &list, sizeof list, nullptr);
  std::vector<RunningProcess> found;
  std::wstring path(longest_path, 0);
  for (const ULONG_PTR id : std::span(list.ids, list.listed)) {
    const Handle process(
        OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, static_cast<DWORD>(id)));
    DWORD size = longest_path;
    if (!QueryFullProcessImageNameW(process.get(), 0, path.data(), &size)) size = 0;
    if (is_running(id)) found.push_back({static_cast<int>(id), to_utf8({path.data(), size})});
  }
  return found;
}

void Family::kill() const { TerminateJobObject(handle(), STATUS_CONTROL_C_EXIT); }

bool close_windows_of(int process) {
  bool has_any = false;
  for (HWND window = nullptr; (window = FindWindowExW(nullptr, window, nullptr, nullptr));) {
    DWORD owner = 0;
    GetWindowThreadProcessId(window, &owner);
    // A console's window may claim to be that of a program in it.
    if (static_cast<int>(owner) == process && IsWindowVisible(window) &&
        window != GetConsoleWindow())
      has_any |= PostMessageW(window, WM_CLOSE, 0, 0) != 0;
  }
  return has_any;
}

Result<Handle> start_program(const std::vector<std::string>& command, const Start& start) {
  const std::optional<std::string> program = find_program(command.front());
  if (!program) return system_error(ENOENT);
  const std::string name = lower_case(*program);
  const Result<CommandLine> line = name.ends_with(".bat") || name.ends_with(".cmd")
                                       ? batch_line(*program, command)
                                       : program_line(*program, command);
  return line ? start_process(*line, start) : line.error();
}

std::string first_argument_of(const std::string& program) {
  return find_program(program).value_or(program);
}

std::optional<ExitStatus> wait_for_end(const Handle& process, std::chrono::milliseconds wait) {
  const auto wait_ms = static_cast<DWORD>(std::min<int64_t>(wait.count(), INFINITE));
  if (WaitForSingleObject(process.get(), wait_ms) == WAIT_TIMEOUT) return std::nullopt;
  DWORD code = 0;
  GetExitCodeProcess(process.get(), &code);
  return ExitStatus{.code = static_cast<int>(code)};
}

std::vector<std::string> job_command(std::string_view flag, const Job& job,
                                     const Job::Arguments& arguments) {
  std::vector<std::string> command = {executable_path(), std::string(flag), job.name};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

Helper start_helper(std::string_view flag, const Job& job, const Job::Arguments& arguments,
                    HANDLE shared) {
  HANDLE ends[2] = {};
  if (!CreatePipe(&ends[0], &ends[1], nullptr, 0)) return {};
  const Handle input(ends[0]);
  Handle lifeline(ends[1]);
  // The job object that we are in may be killed as a whole, and may forbid leaving it.
  for (const DWORD leave : {CREATE_BREAKAWAY_FROM_JOB, 0}) {
    const Start start{.flags = DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP | leave,
                      .handles = {{input.get(), nullptr, nullptr, shared}}};
    if (Result<Handle> process = start_program(job_command(flag, job, arguments), start))
      return {std::move(*process), std::move(lifeline)};
  }
  return {};
}

Handle open_output(const std::string& path, DWORD flags) {
  return own(CreateFileW(to_native_path(path).c_str(), GENERIC_READ | FILE_APPEND_DATA,
                         FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                         OPEN_ALWAYS, FILE_ATTRIBUTE_TEMPORARY | flags, nullptr));
}

std::string end_of_output(const Handle& output, size_t most) {
  LARGE_INTEGER size{};
  GetFileSizeEx(output.get(), &size);
  std::string text(std::min<uint64_t>(most, size.QuadPart), '\0');
  const uint64_t start = size.QuadPart - text.size();
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(start);
  place.OffsetHigh = static_cast<DWORD>(start >> 32);
  DWORD count = 0;
  ReadFile(output.get(), text.data(), static_cast<DWORD>(text.size()), &count, &place);
  text.resize(count);
  // NULs stand where a part was freed.
  return text.substr(text.rfind('\0') + 1);
}

}  // namespace drawmeter::os
