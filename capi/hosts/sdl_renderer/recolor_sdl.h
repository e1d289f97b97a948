// Draws recolor's sprites between SDL_Renderer's own draws, on its opengl and opengles2 back ends.
// It follows SDL's target, viewport, clip rectangle, scale and logical size. Needs SDL 2.0.10.

#ifndef RECOLOR_SDL_H
#define RECOLOR_SDL_H

#include <SDL.h>
#include <SDL_opengl.h>
#include <recolor.h>

static inline SDL_bool recolor_sdl_is_on(SDL_Renderer *sdl, const char *back_end) {
  SDL_RendererInfo info;
  return SDL_GetRendererInfo(sdl, &info) == 0 && SDL_strcmp(info.name, back_end) == 0 ? SDL_TRUE : SDL_FALSE;
}

// SDL may pass over your hint, so ask this once. On another back end, nothing of ours would show.
static inline SDL_bool recolor_sdl_is_usable(SDL_Renderer *sdl) {
  return recolor_sdl_is_on(sdl, "opengl") ? SDL_TRUE : recolor_sdl_is_on(sdl, "opengles2");
}

// The GLES 2 back end keeps these targets with red and blue exchanged.
static inline SDL_bool recolor_sdl_is_bgr(SDL_Renderer *sdl, SDL_Texture *target) {
  Uint32 format = 0;
  if (!target || !recolor_sdl_is_on(sdl, "opengles2")) return SDL_FALSE;
  SDL_QueryTexture(target, &format, NULL, NULL, NULL);
  // The back end stands in for other formats with the first of its own that has alpha alike.
  return format != SDL_PIXELFORMAT_ABGR8888 && format != SDL_PIXELFORMAT_BGR888 ? SDL_TRUE : SDL_FALSE;
}

// `pass` gives options such as a filter, and a camera's left and top in `view`. With no sprites,
// it does nothing.
static inline recolor_status recolor_sdl_draw(SDL_Renderer *sdl, recolor_renderer renderer, recolor_pass pass,
                                              const recolor_sprite *sprites, size_t count) {
  if (count == 0) return RECOLOR_OK;
  // SDL queues its draws, and sets GL's viewport and scissor only for one. This one is out of sight.
  SDL_RenderDrawPointF(sdl, -1e4F, -1e4F);
  SDL_RenderFlush(sdl);

  // SDL_RenderGetViewport rounds when there is a scale, so ask GL.
  void(APIENTRY * get_integers)(GLenum, GLint *);
  void *address = SDL_GL_GetProcAddress("glGetIntegerv");
  GLint viewport[4] = {0};
  float scale[2];
  SDL_memcpy((void *)&get_integers, (void *)&address, sizeof address);
  if (address) get_integers(GL_VIEWPORT, viewport);
  SDL_RenderGetScale(sdl, &scale[0], &scale[1]);
  pass.view[2] = (float)viewport[2] / scale[0];
  pass.view[3] = (float)viewport[3] / scale[1];

  SDL_Texture *target = SDL_GetRenderTarget(sdl);
  static const float unchanged[20] = {1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0};
  float exchanged[20];
  if (target) pass.flags |= RECOLOR_PASS_FLIP_Y;
  if (recolor_sdl_is_bgr(sdl, target)) {
    const float *matrix = pass.color_matrix ? pass.color_matrix : unchanged;
    for (int i = 0; i < 20; i++) exchanged[i] = matrix[i < 15 ? (2 - i / 5) * 5 + i % 5 : i];
    pass.color_matrix = exchanged;
  }
  return recolor_draw_sprites(renderer, &pass, sprites, count, NULL);
}

#endif
