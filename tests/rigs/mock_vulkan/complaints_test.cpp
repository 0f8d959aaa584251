// Other tests take the mock's silence as proof, so here it is shown to speak.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <vulkan/vulkan_core.h>

#include <cstdlib>
#include <string>
#include <utility>

namespace {

using testing::HasSubstr;

constexpr uint32_t graphics_family = 0, transfer_family = 2, untimed_family = 3;

// A device with one queue, two queries, and a command buffer that is being recorded.
class MockDriver : public testing::Test {
 protected:
  void start(uint32_t family = graphics_family) {
    setenv("VK_ICD_FILENAMES", MOCK_VULKAN_ICD, 1);
    for (const char* name : {"VK_DRIVER_FILES", "VK_INSTANCE_LAYERS", "DRAWMETER_ENABLE"})
      unsetenv(name);
    create_device(family);
    const VkQueryPoolCreateInfo query_info{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0,
                                           VK_QUERY_TYPE_TIMESTAMP, 2};
    vkCreateQueryPool(device, &query_info, nullptr, &queries);
    const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                         VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo gate_info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
    vkCreateSemaphore(device, &gate_info, nullptr, &gate);
    const VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0,
                                            family};
    vkCreateCommandPool(device, &pool_info, nullptr, &pool);
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                           pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    vkAllocateCommandBuffers(device, &info, &commands);
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    vkBeginCommandBuffer(commands, &begin);
    testing::internal::CaptureStderr();
  }

  void create_device(uint32_t family) {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance_info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0,
                                             &application};
    ASSERT_EQ(vkCreateInstance(&instance_info, nullptr, &instance), VK_SUCCESS);
    uint32_t count = 1;
    VkPhysicalDevice physical;
    ASSERT_EQ(vkEnumeratePhysicalDevices(instance, &count, &physical), VK_SUCCESS);
    const VkPhysicalDeviceHostQueryResetFeatures feature{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES, nullptr, VK_TRUE};
    const float priority = 0;
    const VkDeviceQueueCreateInfo queue_info{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
    const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &feature, 0, 1,
                                  &queue_info};
    ASSERT_EQ(vkCreateDevice(physical, &info, nullptr, &device), VK_SUCCESS);
    vkGetDeviceQueue(device, family, 0, &queue);
  }

  void stamp(uint32_t index) {
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries, index);
  }

  // The batch stays pending until `release`.
  void submit() {
    vkEndCommandBuffer(commands);
    const uint64_t open = 1;
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkTimelineSemaphoreSubmitInfo values{VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               nullptr, 1, &open};
    const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &gate, &stage, 1, &commands};
    vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE);
  }

  void release() {
    const VkSemaphoreSignalInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, gate, 1};
    vkSignalSemaphore(device, &info);
    vkQueueWaitIdle(queue);
  }

  VkResult read(uint64_t (&ticks)[2]) {
    return vkGetQueryPoolResults(device, queries, 0, 2, sizeof ticks, ticks, sizeof ticks[0],
                                 VK_QUERY_RESULT_64_BIT);
  }

  // Runs what is pending, and destroys everything.
  std::string complaints() {
    release();
    vkDestroyCommandPool(device, pool, nullptr);
    vkDestroySemaphore(device, gate, nullptr);
    vkDestroyQueryPool(device, queries, nullptr);
    vkDestroyDevice(device, nullptr);
    vkDestroyInstance(instance, nullptr);
    return testing::internal::GetCapturedStderr();
  }

  VkInstance instance;
  VkDevice device;
  VkQueue queue;
  VkQueryPool queries;
  VkSemaphore gate;
  VkCommandPool pool;
  VkCommandBuffer commands;
};

TEST_F(MockDriver, TimesProperUseByItsModelAndSaysNothing) {
  start();
  vkResetQueryPool(device, queries, 0, 2);
  stamp(0);
  vkCmdDispatch(commands, 2, 3, 4);
  stamp(1);
  submit();
  uint64_t ticks[2] = {};
  EXPECT_EQ(read(ticks), VK_NOT_READY);
  release();
  EXPECT_EQ(read(ticks), VK_SUCCESS);
  EXPECT_EQ(ticks[1] - ticks[0], 200 + 24);
  EXPECT_EQ(complaints(), "");
}

TEST_F(MockDriver, ComplainsOfASecondStampWithoutAReset) {
  start();
  vkCmdResetQueryPool(commands, queries, 0, 1);
  stamp(0);
  stamp(0);
  submit();
  EXPECT_EQ(complaints(), "mock-vulkan: query written without a reset\n");
}

TEST_F(MockDriver, ComplainsOfAReadBeforeAnyReset) {
  start();
  uint64_t ticks[2];
  read(ticks);
  EXPECT_THAT(complaints(), HasSubstr("query read before any reset"));
}

TEST_F(MockDriver, ComplainsOfTouchingWhatIsPending) {
  start();
  vkResetQueryPool(device, queries, 0, 2);
  stamp(1);
  submit();
  vkResetQueryPool(device, queries, 0, 1);
  vkResetQueryPool(device, queries, 1, 1);
  submit();
  vkDestroyQueryPool(device, std::exchange(queries, {}), nullptr);
  vkResetCommandBuffer(commands, 0);
  EXPECT_EQ(complaints(),
            "mock-vulkan: host reset of a query that a pending command buffer uses\n"
            "mock-vulkan: command buffer submitted while pending\n"
            "mock-vulkan: object destroyed while a pending command buffer uses it\n"
            "mock-vulkan: command buffer reset or freed while pending\n");
}

TEST_F(MockDriver, ComplainsOfAResetOnATransferQueue) {
  start(transfer_family);
  vkCmdResetQueryPool(commands, queries, 0, 1);
  EXPECT_THAT(complaints(), HasSubstr("on a transfer-only family"));
}

TEST_F(MockDriver, ComplainsOfAStampOnAFamilyWithoutTimestamps) {
  start(untimed_family);
  stamp(0);
  EXPECT_THAT(complaints(), HasSubstr("timestamp on a family without any"));
}

TEST_F(MockDriver, ComplainsOfALeak) {
  start();
  queries = VK_NULL_HANDLE;
  EXPECT_THAT(complaints(), HasSubstr("device destroyed before its objects"));
}

}  // namespace
