// Draws recolor's sprites between raylib's own draws. It follows raylib's render texture, scissor, 2D or
// 3D camera and matrix stack. Needs raylib 5.5, built for OpenGL 2.1, ES 2 or later.

#ifndef RECOLOR_RAYLIB_H
#define RECOLOR_RAYLIB_H

#include <raylib.h>
// These need raylib.h first.
#include <raymath.h>
#include <recolor.h>
#include <rlgl.h>

// Sends the draws that raylib has queued, and gives its present matrix. For recolor_draw_batch() or
// recolor_draw_meshes(), call this, and point the pass's `matrix` at the result's `v`.
static inline float16 recolor_raylib_flush(void) {
  rlDrawRenderBatchActive();
  Matrix world_to_eye = MatrixMultiply(rlGetMatrixTransform(), rlGetMatrixModelview());
  return MatrixToFloatV(MatrixMultiply(world_to_eye, rlGetMatrixProjection()));
}

// `pass` gives options such as a filter. Leave its view and matrix at zero: the camera is raylib's.
static inline recolor_status recolor_raylib_draw(recolor_renderer renderer, recolor_pass pass,
                                                 const recolor_sprite *sprites, size_t count) {
  float16 matrix = recolor_raylib_flush();
  pass.matrix = matrix.v;
  return recolor_draw_sprites(renderer, &pass, sprites, count, NULL);
}

#endif
