// Checks the simulated kernel through raw ioctls and a hand-made batch, and through IGT's tools.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <i915_drm.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <string>
#include <vector>

namespace {

using Report = std::array<uint32_t, 64>;
constexpr uint64_t exponent = 9, period = 2 << exponent;
constexpr uint32_t vertices = 100000;
constexpr int first_metric_set = 2;

// Returns whether this process is on a simulated GPU. If it is not, runs the current test again
// on a fresh one, with `knobs` set.
bool on_simulator(const std::string& knobs = "") {
  if (getenv("I915_SIM_DIR")) return true;
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const std::string command = knobs + " '" I915_SIM_RUN "' /proc/" + std::to_string(getpid()) +
                              "/exe --gtest_filter=" + test.test_suite_name() + "." + test.name();
  EXPECT_EQ(system(command.c_str()), 0) << command;
  return false;
}

int result_of(int returned) { return returned < 0 ? -errno : returned; }

int open_device() { return open("/dev/dri/renderD128", O_RDWR); }

int add_metric_set(int device) {
  const uint32_t pair[] = {0x9888, 0};
  drm_i915_perf_oa_config config{};
  memcpy(config.uuid, "01234567-0123-0123-0123-0123456789ab", sizeof config.uuid);
  config.n_mux_regs = 1;
  config.mux_regs_ptr = uintptr_t(pair);
  return result_of(ioctl(device, DRM_IOCTL_I915_PERF_ADD_CONFIG, &config));
}

int open_stream(int device, uint64_t timer_exponent = exponent) {
  const uint64_t properties[][2] = {
      {DRM_I915_PERF_PROP_SAMPLE_OA, 1},
      {DRM_I915_PERF_PROP_OA_METRICS_SET, first_metric_set},
      {DRM_I915_PERF_PROP_OA_FORMAT, I915_OA_FORMAT_A32u40_A4u32_B8_C8},
      {DRM_I915_PERF_PROP_OA_EXPONENT, timer_exponent}};
  drm_i915_perf_open_param request{I915_PERF_FLAG_FD_NONBLOCK, std::size(properties),
                                   uintptr_t(properties)};
  return result_of(ioctl(device, DRM_IOCTL_I915_PERF_OPEN, &request));
}

void submit_draw(int device) {
  constexpr uint32_t primitive = 0x7b000005, batch_end = 0x05000000;
  alignas(4096) static uint32_t batch[1024] = {primitive, 0, vertices, 0, 1, 0, 0, batch_end};
  drm_i915_gem_userptr memory{uintptr_t(batch), sizeof batch};
  ASSERT_EQ(ioctl(device, DRM_IOCTL_I915_GEM_USERPTR, &memory), 0);
  drm_i915_gem_exec_object2 object{
      .handle = memory.handle, .offset = 1 << 20, .flags = EXEC_OBJECT_PINNED};
  drm_i915_gem_execbuffer2 request{uintptr_t(&object), 1};
  ASSERT_EQ(ioctl(device, DRM_IOCTL_I915_GEM_EXECBUFFER2, &request), 0);
}

struct Records {
  std::vector<Report> reports;
  int report_lost = 0, buffer_lost = 0;
};

Records read_all(int stream) {
  Records records;
  char buffer[4096];
  for (ssize_t size; (size = read(stream, buffer, sizeof buffer)) > 0;) {
    drm_i915_perf_record_header header;
    for (ssize_t at = 0; at < size; at += header.size) {
      memcpy(&header, buffer + at, sizeof header);
      records.report_lost += header.type == DRM_I915_PERF_RECORD_OA_REPORT_LOST;
      records.buffer_lost += header.type == DRM_I915_PERF_RECORD_OA_BUFFER_LOST;
      if (header.type == DRM_I915_PERF_RECORD_SAMPLE)
        memcpy(&records.reports.emplace_back(), buffer + at + sizeof header, sizeof(Report));
    }
  }
  return records;
}

Records sample_one_draw() {
  const int device = open_device();
  EXPECT_EQ(add_metric_set(device), first_metric_set);
  const int stream = open_stream(device);
  pollfd readable{stream, POLLIN, 0};
  EXPECT_EQ(poll(&readable, 1, 20), 0) << "readable before any work";
  submit_draw(device);
  EXPECT_EQ(poll(&readable, 1, 60'000), 1) << "not readable after a draw";
  Records records = read_all(stream);
  EXPECT_EQ(poll(&readable, 1, 20), 0) << "readable once drained";
  return records;
}

uint64_t a1(const Report& report) { return report[5] | uint64_t(report[40] >> 8 & 0xff) << 32; }

void expect_the_model(const Records& records) {
  constexpr uint32_t timer_reason = 1 << 19;
  std::vector<uint32_t> times;
  for (const Report& report : records.reports)
    if (report[0] & timer_reason) times.push_back(report[1]);
  ASSERT_EQ(times.size(), (1920 + 96 + vertices) / period);
  EXPECT_EQ(times.back() - times.front(), (times.size() - 1) * period);
  EXPECT_EQ(records.reports.size() - times.size(), 2) << "context-switch reports";
  const Report &first = records.reports.front(), &last = records.reports.back();
  EXPECT_EQ((a1(last) - a1(first)) & ((1ull << 40) - 1), vertices);
  EXPECT_EQ(last[36] - first[36], vertices) << "A32";
  EXPECT_EQ(records.report_lost + records.buffer_lost, 0);
}

TEST(PerfStream, ReportsFollowTheModel) {
  if (on_simulator()) expect_the_model(sample_one_draw());
}

TEST(PerfStream, ClockAndCountersWrap) {
  if (!on_simulator("I915_SIM_CLOCK_START=0xfffff000 I915_SIM_COUNTER_START=0xffffffec78")) return;
  const Records records = sample_one_draw();
  ASSERT_NO_FATAL_FAILURE(expect_the_model(records));
  EXPECT_LT(a1(records.reports.back()), a1(records.reports.front()));
  EXPECT_LT(records.reports.back()[1], records.reports.front()[1]);
}

TEST(PerfStream, LosesReportsWhenAsked) {
  if (!on_simulator("I915_SIM_REPORT_LOST_EVERY=10")) return;
  EXPECT_EQ(sample_one_draw().report_lost, 9);
}

TEST(PerfStream, LosesTheBufferWhenAsked) {
  if (!on_simulator("I915_SIM_BUFFER_LOST_EVERY=60")) return;
  EXPECT_EQ(sample_one_draw().buffer_lost, 1);
}

TEST(PerfStream, LosesTheBufferWhenItOverflows) {
  if (!on_simulator("I915_SIM_OA_BUFFER_REPORTS=64")) return;
  EXPECT_EQ(sample_one_draw().buffer_lost, 1);
}

TEST(PerfStream, AParanoidKernelRefuses) {
  if (!on_simulator("I915_SIM_PARANOID=1")) return;
  const int device = open_device();
  EXPECT_EQ(add_metric_set(device), -EACCES);
  EXPECT_EQ(open_stream(device), -EACCES);
}

TEST(PerfStream, IsExclusiveAndRateLimited) {
  if (!on_simulator()) return;
  const int device = open_device();
  ASSERT_EQ(add_metric_set(device), first_metric_set);
  EXPECT_EQ(add_metric_set(device), -EADDRINUSE);
  const int stream = open_stream(device);
  ASSERT_GE(stream, 0);
  EXPECT_EQ(open_stream(device), -EBUSY);
  close(stream);
  EXPECT_EQ(open_stream(device, 3), -EACCES);
  EXPECT_GE(open_stream(device), 0);
}

std::string output_of(const std::string& command) {
  std::string output;
  FILE* pipe = popen((command + " 2>&1").c_str(), "r");
  for (int c; (c = fgetc(pipe)) != EOF;) output += char(c);
  pclose(pipe);
  return output;
}

// Waits for a file to grow, as a recording does once its recorder is reading reports.
bool grows_by(const std::string& path, off_t bytes) {
  const auto size = [&] {
    struct stat status {};
    stat(path.c_str(), &status);
    return status.st_size;
  };
  const off_t goal = size() + bytes;
  for (int waited_ms = 0; waited_ms < 60'000; waited_ms += 10, usleep(10'000))
    if (size() >= goal) return true;
  return false;
}

TEST(Igt, RecorderAndReaderSeeADrawsVertices) {
  if (output_of("command -v i915-perf-recorder").empty()) {
    ASSERT_FALSE(getenv("CI")) << "install intel-gpu-tools";
    GTEST_SKIP() << "intel-gpu-tools is not installed";
  }
  if (!on_simulator("I915_SIM_WALL_CLOCK=1")) return;
  const std::string recording = std::string(getenv("I915_SIM_DIR")) + "/recording";
  const pid_t recorder = fork();
  if (recorder == 0)
    _exit(execlp("i915-perf-recorder", "i915-perf-recorder", "-m", "RenderBasic", "-o",
                 recording.c_str(), nullptr));
  EXPECT_TRUE(grows_by(recording, 8192));
  submit_draw(open_device());
  EXPECT_TRUE(grows_by(recording, 16384));
  kill(recorder, SIGINT);
  waitpid(recorder, nullptr, 0);
  EXPECT_THAT(output_of("i915-perf-reader -c VsThreads '" + recording + "'"),
              testing::HasSubstr("VsThreads: 100000\n"));
}

}  // namespace
