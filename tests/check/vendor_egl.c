// A libEGL.so.1 that stands in for a vendor's, over the one at $REAL_EGL. It is EGL 1.4 for ES alone, with
// no devices, no surfaceless contexts and no core functions. $FAULT plants one in the driver behind it.

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef void (*function)(void);
enum { EGL_EXTENSIONS = 0x3055, EGL_OPENGL_API = 0x30a2, GL_VERSION = 0x1f02 };

static function real(const char *name) {
  function (*find)(const char *) = (function(*)(const char *))dlsym(dlopen(getenv("REAL_EGL"), RTLD_NOW), "eglGetProcAddress");
  return find(name);
}

static int has_fault(const char *fault) {
  const char *planted = getenv("FAULT");
  return planted && strcmp(planted, fault) == 0;
}

#ifdef CORE_FUNCTIONS
// With this, it is the libGLESv2.so.2 beside it. All that it lacks comes from libGL, which it links.

const char *glGetString(unsigned name) {
  return name == GL_VERSION ? "OpenGL ES 3.0 Vendor r1" : ((const char *(*)(unsigned))real("glGetString"))(name);
}

void glTexSubImage2D(unsigned target, int level, int x, int y, int width, int height, unsigned format, unsigned type,
                     const void *pixels) {
  if (has_fault("lost-uploads") && width == 256 && height == 1) return;
  ((void (*)(unsigned, int, int, int, int, int, unsigned, unsigned, const void *))real("glTexSubImage2D"))(
      target, level, x, y, width, height, format, type, pixels);
}

void glVertexAttribDivisor(unsigned index, unsigned divisor) {
  ((void (*)(unsigned, unsigned))real("glVertexAttribDivisor"))(index, has_fault("divisors") ? divisor * 2 : divisor);
}
#else
const char *eglQueryString(void *display, int name) {
  if (name == EGL_EXTENSIONS) return display ? "EGL_KHR_create_context" : "";
  return ((const char *(*)(void *, int))real("eglQueryString"))(display, name);
}

unsigned eglInitialize(void *display, int *major, int *minor) {
  unsigned is_done = ((unsigned (*)(void *, int *, int *))real("eglInitialize"))(display, major, minor);
  *minor = 4;
  return is_done;
}

unsigned eglBindAPI(unsigned api) { return ((unsigned (*)(unsigned))real("eglBindAPI"))(api == EGL_OPENGL_API ? 0 : api); }

unsigned eglMakeCurrent(void *display, void *draw, void *read, void *context) {
  if (context && (!draw || has_fault("no-context"))) display = NULL;
  return ((unsigned (*)(void *, void *, void *, void *))real("eglMakeCurrent"))(display, draw, read, context);
}

function eglGetProcAddress(const char *name) {
  int is_extension = strstr(name, "OES") || strstr(name, "EXT") || strstr(name, "KHR");
  if (strncmp(name, "egl", 3) == 0) return is_extension || strstr(name, "Platform") ? NULL : real(name);
  return is_extension ? real(name) : NULL;
}
#endif
