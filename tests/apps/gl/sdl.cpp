// Ten frames of three draws through SDL2, which opens libGL itself.
#include <cstdint>

// Declared here because SDL's headers come with those of a whole desktop.
extern "C" {
int SDL_Init(uint32_t flags);
void* SDL_CreateWindow(const char* title, int x, int y, int width, int height, uint32_t flags);
void* SDL_GL_CreateContext(void* window);
void* SDL_GL_GetProcAddress(const char* name);
void SDL_GL_SwapWindow(void* window);
void SDL_Quit();
}

int main() {
  constexpr uint32_t init_video = 0x20, window_opengl = 2, triangles = 4;
  if (SDL_Init(init_video) != 0) return 1;
  void* window = SDL_CreateWindow("scene", 0, 0, 64, 48, window_opengl);
  if (!window || !SDL_GL_CreateContext(window)) return 1;
  auto* draw =
      reinterpret_cast<void (*)(uint32_t, int, int)>(SDL_GL_GetProcAddress("glDrawArrays"));
  for (int frame = 0; frame < 10; ++frame) {
    for (int i = 0; i < 3; ++i) draw(triangles, 0, 3);
    SDL_GL_SwapWindow(window);
  }
  SDL_Quit();
}
