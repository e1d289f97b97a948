// Draws each scene twice, through recolor_sdl.h and with SDL's own copy of recolored art, and compares.

#include "../hosts/sdl_renderer/recolor_sdl.h"
#include "support.h"

enum { WIDTH = 96, HEIGHT = 64, SCENES = 6 };

static SDL_Renderer *sdl;
static SDL_Texture *recolored;
static recolor_renderer renderer;
static recolor_sprite sprite;
// The same sprite with a glow, which a color matrix would not reach.
static recolor_batch glowing;

static void fill(Uint8 red, SDL_Rect rect) {
  SDL_SetRenderDrawColor(sdl, red, 100, 30, 255);
  SDL_RenderFillRect(sdl, &rect);
}

static void paint(SDL_Texture *target, int scene, int is_ours, Uint32 pixels[HEIGHT][WIDTH]) {
  EXPECT(SDL_SetRenderTarget(sdl, target) == 0);
  SDL_SetRenderDrawColor(sdl, 20, 40, 60, 255);
  SDL_RenderClear(sdl);
  fill(200, (SDL_Rect){0, 8, 90, 10});
  // SDL has not yet told GL of any of these when our draw comes.
  if (scene == 1) SDL_RenderSetViewport(sdl, &(SDL_Rect){10, 5, 50, 18});
  if (scene == 2) SDL_RenderSetClipRect(sdl, &(SDL_Rect){6, 9, 9, 10});
  if (scene == 3) SDL_RenderSetScale(sdl, 2.5F, 1.5F);
  if (scene == 4) SDL_RenderSetLogicalSize(sdl, 32, 16);
  if (scene == 5 && is_ours) {
    // A camera that sees half of the target.
    recolor_pass zoomed = {.view = {0, 0, target ? 40 : WIDTH / 2.0F, target ? 24 : HEIGHT / 2.0F}};
    OK(recolor_sdl_prepare(sdl, &zoomed));
    OK(recolor_draw_batch(renderer, &zoomed, glowing, NULL));
  } else if (scene == 5) {
    SDL_RenderCopy(sdl, recolored, NULL, &(SDL_Rect){8, 12, 32, 32});
  } else if (is_ours) {
    OK(recolor_sdl_draw(sdl, renderer, (recolor_pass){0}, &sprite, 1));
    OK(recolor_sdl_draw(sdl, renderer, (recolor_pass){0}, NULL, 0));
  } else {
    SDL_RenderCopy(sdl, recolored, NULL, &(SDL_Rect){4, 6, 16, 16});
  }
  fill(90, (SDL_Rect){0, 12, 30, 2});
  SDL_RenderCopy(sdl, recolored, NULL, &(SDL_Rect){24, 2, 4, 4});
  SDL_RenderSetLogicalSize(sdl, 0, 0);
  SDL_RenderSetScale(sdl, 1, 1);
  SDL_RenderSetViewport(sdl, NULL);
  SDL_RenderSetClipRect(sdl, NULL);
  SDL_SetRenderTarget(sdl, NULL);
  if (target) SDL_RenderCopy(sdl, target, NULL, &(SDL_Rect){0, 0, 80, 48});
  EXPECT(SDL_RenderReadPixels(sdl, NULL, SDL_PIXELFORMAT_RGBA8888, pixels, WIDTH * 4) == 0);
}

int main(int argc, char **argv) {
  const char *back_end = argv[argc - 1];
  SDL_SetHint(SDL_HINT_RENDER_DRIVER, back_end);
  // Naming a back end turns SDL's queue off, and a game may turn it on again.
  SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
  EXPECT(SDL_Init(SDL_INIT_VIDEO) == 0);
  sdl = SDL_CreateRenderer(SDL_CreateWindow("test", 0, 0, WIDTH, HEIGHT, 0), -1, 0);
  EXPECT(recolor_sdl_is_on(sdl, back_end) && recolor_sdl_is_usable(sdl));
  SDL_Renderer *software = SDL_CreateSoftwareRenderer(SDL_CreateRGBSurface(0, 1, 1, 32, 0, 0, 0, 0));
  EXPECT(!recolor_sdl_is_usable(software));

  recolor_store store = new_store();
  recolor_image art = *STRIP(RED, GREEN, 0, BLUE);
  art.width = art.height = 2;
  sprite = recolor_make_sprite(new_sheet(store, &art, (recolor_sheet_desc){0}));
  sprite.row = new_row(sprite.sheet);
  sprite.x = 4;
  sprite.y = 6;
  sprite.scale_x = sprite.scale_y = 8;
  OK(recolor_row_swap(sprite.row, GREEN, 0xf08010ff));
  recolor_sprite lamp = sprite;
  lamp.flags = RECOLOR_SPRITE_GLOW;
  OK(recolor_batch_new(store, &glowing));
  OK(recolor_batch_set(glowing, 0, &lamp, NULL, 1));
  OK(recolor_renderer_new(store, SDL_GL_GetProcAddress, &(recolor_renderer_desc){0}, &renderer));
  EXPECT(recolor_sdl_draw(software, renderer, (recolor_pass){0}, &sprite, 1) == RECOLOR_ERROR_GL);
  recolored = SDL_CreateTexture(sdl, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, 2, 2);
  SDL_UpdateTexture(recolored, NULL, STRIP(RED, 0xf08010ff, 0, BLUE)->bytes, 8);
  SDL_SetTextureBlendMode(recolored, SDL_BLENDMODE_BLEND);

  const Uint32 formats[] = {0, SDL_PIXELFORMAT_ARGB8888, SDL_PIXELFORMAT_ABGR8888, SDL_PIXELFORMAT_RGB888,
                            SDL_PIXELFORMAT_BGR888, SDL_PIXELFORMAT_RGBA8888, SDL_PIXELFORMAT_BGRA8888};
  for (size_t i = 0; i < COUNT(formats) * SCENES; i++) {
    static Uint32 wanted[HEIGHT][WIDTH], found[HEIGHT][WIDTH];
    Uint32 format = formats[i / SCENES];
    SDL_Texture *target = format ? SDL_CreateTexture(sdl, format, SDL_TEXTUREACCESS_TARGET, 80, 48) : NULL;
    EXPECT(target || !format);
    paint(target, (int)(i % SCENES), 1, found);
    paint(target, (int)(i % SCENES), 0, wanted);
    int differs = memcmp(wanted, found, sizeof found) != 0;
    if (differs) fprintf(stderr, "scene %d on %s\n", (int)(i % SCENES), SDL_GetPixelFormatName(format));
    EXPECT(!differs && (i % SCENES != 0 || found[7][13] >> 8 == 0xf08010));
  }
  printf("ok: SDL_Renderer: %s, on the window and %d kinds of target\n", back_end, (int)COUNT(formats) - 1);
}
