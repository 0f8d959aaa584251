// The creation and destruction of instances and devices, and the look-up of hooks.
#include "layer/vulkan/entry.h"

#include <algorithm>
#include <optional>

#include "base/os/log.h"
#include "layer/vulkan/device.h"
#include "layer/vulkan/instance.h"
#include "layer/vulkan/instance_settings.h"
#include "layer/vulkan/loader_links.h"
#include "layer/vulkan/registry.h"
#include "measure/process.h"

namespace drawmeter::vulkan {
namespace {

std::atomic<bool> library_measures_gl{false};

Session* vulkan_session(const VkInstanceCreateInfo& info) {
  const LayerSettings settings = settings_for(info);
  Session* session = process_session(settings);
  if (!session || session->is_off() || session->options().novk) return nullptr;
  os::arrange_early_exit_step();
  if (!settings.list.empty() && settings != session->settings().layer_settings) {
    log_once("the settings in " + settings.sources() +
             " come too late: options are fixed by the first Vulkan instance or GL "
             "context; put them in DRAWMETER");
  }
  return session;
}

bool is_engine(const VkApplicationInfo* application, std::string_view name) {
  return application && application->pEngineName && application->pEngineName == name;
}

// Zink's work is the program's GL, which the GL half measures if it is there.
bool is_measured_as_gl(const VkApplicationInfo* application, const Session& session) {
  return library_measures_gl && !session.options().nogl && is_engine(application, "mesa zink");
}

VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* original,
                                               const VkAllocationCallbacks* allocator,
                                               VkInstance* handle) {
  auto* links = find_loader_info<VkLayerInstanceCreateInfo>(
      original->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
  if (!links) return VK_ERROR_INITIALIZATION_FAILED;
  const PFN_vkGetInstanceProcAddr lookup = take_link(*links).pfnNextGetInstanceProcAddr;
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(lookup(nullptr, "vkCreateInstance"));
  const uint32_t api_version = std::max(
      original->pApplicationInfo ? original->pApplicationInfo->apiVersion : 0, VK_API_VERSION_1_0);

  Session* session = nullptr;
  guarded(whole_process, [&] { session = vulkan_session(*original); });
  if (session && is_measured_as_gl(original->pApplicationInfo, *session)) session = nullptr;
  const std::span given(original->ppEnabledExtensionNames, original->enabledExtensionCount);
  constexpr std::string_view properties2 = VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME;
  const bool has_properties2 =
      api_version >= VK_API_VERSION_1_1 || std::count(given.begin(), given.end(), properties2) > 0;
  VkInstanceCreateInfo info = *original;
  std::vector<const char*> extensions;
  // The device extensions that we add depend on it. The loader hides it from a driver without.
  if (session && !has_properties2) {
    guarded(*session, [&] {
      extensions.assign(given.begin(), given.end());
      extensions.push_back(properties2.data());
      info.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
      info.ppEnabledExtensionNames = extensions.data();
    });
  }

  const VkResult result = create(&info, allocator, handle);
  if (result != VK_SUCCESS) return result;
  // Now or never: later, older loaders answer with the top of the chain.
  const InstanceTable next(*handle, lookup);
  try {
    std::unique_ptr<Instance> instance(new Instance{*handle, lookup, next, session, api_version,
                                                    has_properties2,
                                                    is_engine(original->pApplicationInfo, "DXVK")});
    Instance::all().set(dispatch_key(*handle), instance.get());
    return static_cast<void>(instance.release()), result;
  } catch (const std::bad_alloc&) {
    // Not destroyed: the loader cleans up after a failure, and 1.3.239 would free it twice.
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }
}

VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance handle,
                                            const VkAllocationCallbacks* allocator) {
  if (!handle) return;
  const std::unique_ptr<Instance> instance(Instance::all().erase(dispatch_key(handle)));
  instance->next.DestroyInstance(handle, allocator);
}

bool attach(const Instance& instance, Session& session) {
  if (session.settings().from_intel_measure && !session.is_off() &&
      instance.has_driver_that_obeys_intel_measure()) {
    session.switch_off(intel_measure_message);
  }
  return session.attach();
}

// Everything about a device's creation that is ours.
class DeviceCreation {
 public:
  DeviceCreation(const Instance& instance, VkPhysicalDevice gpu, const VkDeviceCreateInfo& original)
      : instance_(instance),
        session_(*instance.session),
        handle_(gpu),
        gpu_(instance.describe(gpu)),
        request_(original, gpu_) {
    attached_ = attach(instance, session_);
  }
  ~DeviceCreation() {
    if (attached_) guarded(session_, [&] { session_.detach({}); });
  }

  const VkDeviceCreateInfo* info() {
    if (attached_ && !session_.options().cpu) {
      guarded(session_, [&] {
        request_.add_what_measuring_uses();
        if (session_.options().details) request_.add_executables();
        counters_ = request_counters(session_, instance_, handle_, gpu_, request_);
      });
    }
    return request_.info();
  }

  std::unique_ptr<Device> finish(const Driver& driver) {
    const Options& options = session_.options();
    const bool is_fine = options.mode == Mode::draw || options.mode == Mode::shader;
    if (attached_ && gpu_.traits.stamps_drain && is_fine && !options.isolate && !options.quiet &&
        !options.cpu) {
      log_once("on " + std::string(gpu_.properties.deviceName) +
               " each stamp waits for the GPU to drain, so draws do not overlap as they would "
               "and the frame is slower; take frame times from `rt` or `frame` mode");
    }
    auto device =
        std::make_unique<Device>(driver, session_, attached_, gpu_, request_.capabilities());
    attached_ = false;
    device->guarded([&] { device->counters.open(std::move(counters_)); });
    return device;
  }

 private:
  const Instance& instance_;
  Session& session_;
  VkPhysicalDevice handle_;
  const Gpu gpu_;
  DeviceRequest request_;
  QuerySources counters_;
  bool attached_ = false;
};

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice handle, const char* text);

// Until it is there, a look-up gives the usual hooks.
void add_overrider(Device& device, const Instance& instance) {
  if (!device.attached || !device.session.options().overrides.any()) return;
  device.guarded([&] {
    device.overrider = std::make_unique<Overrider>(
        device.session, DeviceTable(device.handle, get_device_proc_addr, instance.next));
  });
}

VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice gpu, const VkDeviceCreateInfo* info,
                                             const VkAllocationCallbacks* allocator,
                                             VkDevice* handle) {
  constexpr VkStructureType type = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
  auto* links = find_loader_info<VkLayerDeviceCreateInfo>(info->pNext, type, VK_LAYER_LINK_INFO);
  auto* data =
      find_loader_info<VkLayerDeviceCreateInfo>(info->pNext, type, VK_LOADER_DATA_CALLBACK);
  if (!links || !data) return VK_ERROR_INITIALIZATION_FAILED;
  const VkLayerDeviceLink below = take_link(*links);
  Instance& instance = Instance::of(gpu);
  instance.follow_fork();
  const auto create = reinterpret_cast<PFN_vkCreateDevice>(
      below.pfnNextGetInstanceProcAddr(instance.handle, "vkCreateDevice"));
  const PFN_vkGetDeviceProcAddr lookup = below.pfnNextGetDeviceProcAddr;

  Session* session = instance.session;
  std::optional<DeviceCreation> creation;
  if (session) guarded(*session, [&] { creation.emplace(instance, gpu, *info); });
  const VkResult result = create(gpu, creation ? creation->info() : info, allocator, handle);
  if (result != VK_SUCCESS) return result;
  PFN_vkDestroyDevice destroy = nullptr;
  load(destroy, lookup, *handle, {"vkDestroyDevice"});
  try {
    std::unique_ptr<DeviceLink> link(new DeviceLink{lookup, destroy});
    if (session) {
      const Driver driver{*handle, data->u.pfnSetDeviceLoaderData,
                          DeviceTable(*handle, lookup, instance.next)};
      if (creation) guarded(*session, [&] { link->device = creation->finish(driver); });
      // Hooks that were looked up on the instance need one.
      if (!link->device) {
        link->device = std::make_unique<Device>(driver, *session, false, Gpu{}, Capabilities{});
      }
    }
    DeviceLink::all().set(dispatch_key(*handle), link.get());
    if (link->device) add_overrider(*link->device, instance);
    return static_cast<void>(link.release()), result;
  } catch (const std::bad_alloc&) {
    destroy(*handle, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }
}

VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice handle, const VkAllocationCallbacks* allocator) {
  if (!handle) return;
  const std::unique_ptr<DeviceLink> link(DeviceLink::all().erase(dispatch_key(handle)));
  // Threads that a fork or an exit has left behind may have held the locks of what we kept.
  Device* device = link->device.release();
  if (device && !(device->attached && device->session.is_abandoned())) {
    const os::Undisturbed undisturbed;
    delete device;
  }
  link->destroy(handle, allocator);
}

const Hook* find_hook(std::string_view name, const Session& session,
                      std::span<const Hook> hooks = all_hooks()) {
  const auto found = std::lower_bound(
      hooks.begin(), hooks.end(), name,
      [](const Hook& hook, std::string_view wanted) { return hook.name < wanted; });
  if (found == hooks.end() || found->name != name) return nullptr;
  return found->only_for_details && !session.options().details ? nullptr : &*found;
}

// A device has a function only if the program has enabled its extension.
void warn_if_unseen(Device& device, std::string_view function) {
  if (!device.attached || !may_record_work(function)) return;
  device.guarded([&] {
    log_once("the program can call " + std::string(function) +
             ", which this build of drawmeter cannot see; any work that it records "
             "counts in a neighbouring row. Update drawmeter, and build it with scripts/build");
  });
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice handle, const char* text) {
  const std::string_view name = text;
  if (name == "vkGetDeviceProcAddr") return erased(get_device_proc_addr);
  if (name == "vkDestroyDevice") return erased(destroy_device);
  const DeviceLink* link = handle ? DeviceLink::all().find(dispatch_key(handle)) : nullptr;
  if (!link) return nullptr;
  const PFN_vkVoidFunction below = link->lookup(handle, text);
  Device* device = link->device.get();
  if (below && device && device->overrider) {
    if (const Hook* hook = find_hook(name, device->session, overriding_hooks()))
      return hook->function;
  }
  const bool hooked = device && (device->attached || device->capabilities.own_frame_marks);
  const Hook* hook = below && hooked ? find_hook(name, device->session) : nullptr;
  if (below && hooked && !hook) warn_if_unseen(*device, name);
  return hook && !hook->on_instance ? hook->function : below;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance handle,
                                                                const char* text) {
  const std::string_view name = text;
  if (name == "vkGetInstanceProcAddr") return erased(get_instance_proc_addr);
  if (name == "vkCreateInstance") return erased(create_instance);
  if (name == "vkDestroyInstance") return erased(destroy_instance);
  if (name == "vkCreateDevice") return erased(create_device);
  if (name == "vkGetDeviceProcAddr") return erased(get_device_proc_addr);
  if (name == "vkDestroyDevice") return erased(destroy_device);
  const Instance* instance = handle ? Instance::all().find(dispatch_key(handle)) : nullptr;
  if (!instance) return nullptr;
  const PFN_vkVoidFunction below = instance->lookup(handle, text);
  const Hook* hook = below && instance->session ? find_hook(name, *instance->session) : nullptr;
  return hook ? hook->function : below;
}

}  // namespace

VkResult negotiate(VkNegotiateLayerInterface& interface, bool measures_gl) {
  constexpr uint32_t version = 2;
  if (interface.loaderLayerInterfaceVersion < version) return VK_ERROR_INITIALIZATION_FAILED;
  library_measures_gl = measures_gl;
  interface.loaderLayerInterfaceVersion = version;
  interface.pfnGetInstanceProcAddr = get_instance_proc_addr;
  interface.pfnGetDeviceProcAddr = get_device_proc_addr;
  interface.pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}

}  // namespace drawmeter::vulkan
