// Three teams between a wall and a rail, which SDL_Renderer draws. Run it beside hero.png and hero.toml.

#include <stdlib.h>

#include "recolor_sdl.h"

static void check(recolor_status status) {
  if (status == RECOLOR_OK) return;
  SDL_Log("%s", recolor_message());
  exit(1);
}

static recolor_file load(const char *path) {
  recolor_file file = {.name = path};
  file.bytes = SDL_LoadFile(path, &file.size);
  if (file.bytes) return file;
  SDL_Log("%s", SDL_GetError());
  exit(1);
}

static void load_heroes(recolor_store store, recolor_sprite heroes[3]) {
  recolor_file png = load("hero.png");
  recolor_file toml = load("hero.toml");
  recolor_looks looks;
  recolor_sheet sheet;
  check(recolor_looks_new(&toml, &looks));
  check(recolor_sheet_new(store, &(recolor_image){.name = png.name, .bytes = png.bytes, .size = png.size},
                          &(recolor_sheet_desc){.looks = looks, .cell_width = 32, .cell_height = 32}, &sheet));
  const recolor_color teams[3] = {0xc83838ff, 0x2e9e4bff, 0xc89830ff};
  for (int i = 0; i < 3; i++) {
    heroes[i] = recolor_make_sprite(sheet);
    heroes[i].x = 32 + 192 * (float)i;
    heroes[i].y = 32;
    heroes[i].scale_x = heroes[i].scale_y = 6;
    check(recolor_row_new(sheet, &heroes[i].row));
    check(recolor_row_set_part(heroes[i].row, looks, "tunic", &teams[i], 1));
  }
  recolor_free(looks);
  SDL_free((void *)png.bytes);
  SDL_free((void *)toml.bytes);
}

int main(int argc, char *argv[]) {
  // SDL may prefer Direct3D or Metal. Pass opengles2 for that back end.
  SDL_SetHint(SDL_HINT_RENDER_DRIVER, argc > 1 ? argv[1] : "opengl");
  SDL_Window *window = SDL_Init(SDL_INIT_VIDEO) ? NULL : SDL_CreateWindow("sdl_renderer host", 0, 0, 640, 256, 0);
  SDL_Renderer *sdl = window ? SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC) : NULL;
  if (!sdl || !recolor_sdl_is_usable(sdl)) {
    SDL_Log("%s", sdl ? "SDL's back end is neither opengl nor opengles2" : SDL_GetError());
    return 1;
  }
  recolor_store store;
  recolor_renderer renderer;
  recolor_sprite heroes[3];
  check(recolor_store_new(NULL, &store));
  check(recolor_renderer_new(store, SDL_GL_GetProcAddress, NULL, &renderer));
  load_heroes(store, heroes);

  while (!SDL_QuitRequested()) {
    SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
    SDL_SetRenderDrawColor(sdl, 0x33, 0x33, 0x66, 0xff);
    SDL_RenderClear(sdl);
    check(recolor_sdl_draw(sdl, renderer, (recolor_pass){0}, heroes, 3));
    SDL_SetRenderDrawColor(sdl, 0x99, 0x66, 0x33, 0xff);
    SDL_RenderFillRect(sdl, &(SDL_Rect){0, 192, 640, 16});
    SDL_RenderPresent(sdl);
  }
  recolor_renderer_destroy(renderer);
  recolor_free(store);
  SDL_Quit();
  return 0;
}
