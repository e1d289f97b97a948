// A context whose target is SIDE pixels square, with depth and stencil: EGL's pbuffer, or a Windows window.
// Include it after support.h.

enum { SIDE = 8 };

#ifdef _WIN32
#include <windows.h>
// This needs windows.h first.
#include <GL/gl.h>

static inline void *load_gl(const char *name) {
  PROC function = wglGetProcAddress(name);
  return (void *)(uintptr_t)(function ? function : GetProcAddress(GetModuleHandleA("opengl32.dll"), name));
}

static HDC device;
static HGLRC context;

static inline void set_current(int is_current) { EXPECT(wglMakeCurrent(device, is_current ? context : NULL)); }

static inline void open_context(void) {
  HWND window = CreateWindowA("STATIC", "", WS_POPUP | WS_VISIBLE, 0, 0, SIDE, SIDE, NULL, NULL, NULL, NULL);
  device = GetDC(window);
  PIXELFORMATDESCRIPTOR format = {.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
                                  .cColorBits = 32, .cAlphaBits = 8, .cDepthBits = 24, .cStencilBits = 8};
  EXPECT(SetPixelFormat(device, ChoosePixelFormat(device, &format), &format));
  context = wglCreateContext(device);
  set_current(1);
}

static inline void close_context(void) { set_current(0); }
#else
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

static inline void *load_gl(const char *name) {
  void (*function)(void) = eglGetProcAddress(name);
  void *address;
  memcpy(&address, &function, sizeof address);
  return address;
}

static EGLDisplay display;
static EGLSurface surface;
static EGLContext context;

static inline void set_current(int is_current) {
  EXPECT(is_current ? eglMakeCurrent(display, surface, surface, context) : eglMakeCurrent(display, NULL, NULL, NULL));
}

static inline void open_context(void) {
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_ALPHA_SIZE, 8,
                           EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8, EGL_NONE};
  display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  EGLConfig config;
  EGLint count;
  EXPECT(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
  EXPECT(eglChooseConfig(display, wanted, &config, 1, &count) && count == 1);
  surface = eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_NONE});
  context = eglCreateContext(display, config, NULL, NULL);
  set_current(1);
}

static inline void close_context(void) {
  set_current(0);
  eglTerminate(display);
  eglReleaseThread();
}
#endif

// From the top left, premultiplied.
static inline recolor_color pixel(int x, int y) {
  unsigned char bytes[4];
  glReadPixels(x, SIDE - 1 - y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
  EXPECT(glGetError() == GL_NO_ERROR);
  return (recolor_color)bytes[0] << 24 | (recolor_color)bytes[1] << 16 | (recolor_color)bytes[2] << 8 | bytes[3];
}

static inline recolor_renderer new_renderer(recolor_store store, recolor_renderer_desc desc) {
  recolor_renderer renderer;
  OK(recolor_renderer_new(store, load_gl, &desc, &renderer));
  return renderer;
}

// The top line starts with these colors.
#define SHOWS(...) EXPECT(shows((recolor_color[]){__VA_ARGS__}, COUNT(((recolor_color[]){__VA_ARGS__})), 0))
#define NEARLY_SHOWS(...) EXPECT(shows((recolor_color[]){__VA_ARGS__}, COUNT(((recolor_color[]){__VA_ARGS__})), 2))
static inline int shows(const recolor_color *wanted, size_t count, int tolerance) {
  for (size_t i = 0; i < count * 4; i++) {
    recolor_color found = pixel((int)i / 4, 0);
    if (abs((int)(found >> i % 4 * 8 & 255) - (int)(wanted[i / 4] >> i % 4 * 8 & 255)) > tolerance) {
      fprintf(stderr, "pixel %d is %08x\n", (int)i / 4, (unsigned)found);
      return 0;
    }
  }
  return 1;
}
