// A scene that loads both of drawmeter's libraries by their paths. A set-uid program heeds neither
// LD_PRELOAD nor VK_LAYER_PATH, but gets them from /etc/ld.so.preload or an installed manifest.
//
//   self_loading GL_LIBRARY VULKAN_LAYER
#include <EGL/egl.h>
#include <GL/gl.h>
#include <dlfcn.h>
#include <sys/auxv.h>
#include <vulkan/vk_layer.h>

#include <cstdio>
#include <string_view>

namespace {

#define FIND(library, name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))

void clear_with_gl(const char* path) {
  void* ours = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  void* egl = dlopen("libEGL.so.1", RTLD_NOW | RTLD_GLOBAL);
  if (!ours || !egl) return;
  constexpr EGLenum surfaceless = 0x31dd;
  EGLDisplay display = FIND(egl, eglGetPlatformDisplay)(surfaceless, nullptr, nullptr);
  FIND(egl, eglInitialize)(display, nullptr, nullptr);
  FIND(egl, eglBindAPI)(EGL_OPENGL_API);
  EGLContext context = FIND(ours, eglCreateContext)(display, nullptr, nullptr, nullptr);
  if (!FIND(ours, eglMakeCurrent)(display, nullptr, nullptr, context)) return;
  reinterpret_cast<decltype(&glClear)>(FIND(ours, eglGetProcAddress)("glClear"))(0);
  FIND(ours, eglMakeCurrent)(display, nullptr, nullptr, nullptr);
  std::puts("gl cleared");
}

// All that lies below the layer: it makes an instance, and has every other name.
void any_command() {}

VkResult create_instance(const VkInstanceCreateInfo*, const VkAllocationCallbacks*,
                         VkInstance* instance) {
  static void* dispatch = &dispatch;
  *instance = reinterpret_cast<VkInstance>(&dispatch);
  return VK_SUCCESS;
}

PFN_vkVoidFunction look_up_below(VkInstance, const char* name) {
  if (name != std::string_view("vkCreateInstance")) return any_command;
  return reinterpret_cast<PFN_vkVoidFunction>(create_instance);
}

void start_vulkan(const char* path) {
  void* layer = dlopen(path, RTLD_NOW);
  if (!layer) return;
  VkNegotiateLayerInterface interface {};
  interface.loaderLayerInterfaceVersion = 2;
  FIND(layer, vkNegotiateLoaderLayerInterfaceVersion)(&interface);
  VkLayerInstanceLink link{nullptr, look_up_below};
  VkLayerInstanceCreateInfo links{
      VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, nullptr, VK_LAYER_LINK_INFO, {&link}};
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, &links};
  const PFN_vkGetInstanceProcAddr look_up = interface.pfnGetInstanceProcAddr;
  VkInstance instance = nullptr;
  reinterpret_cast<PFN_vkCreateInstance>(look_up(nullptr, "vkCreateInstance"))(&info, nullptr,
                                                                               &instance);
  std::puts(look_up(instance, "vkQueueSubmit") == any_command ? "vulkan passed on"
                                                              : "vulkan hooked");
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  std::puts(getauxval(AT_SECURE) ? "privileged" : "ordinary");
  clear_with_gl(arguments[1]);
  start_vulkan(arguments[2]);
}
