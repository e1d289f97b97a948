// `heroes`, as a C game would draw it. Each function returns NULL, or why it failed.

#include <recolor.h>

#define TRY(call) \
  if ((call) != RECOLOR_OK) return recolor_message()

typedef struct actor {
  uint32_t frame, row, start[2], speed[2], room[2];
  float scale;
} actor;

static recolor_store store;
static recolor_renderer renderer;
static recolor_sheet sheet;
static recolor_row rows[1024];
static recolor_sprite sprites[10000];

const char *heroes_open(recolor_loader loader, const uint8_t *rgba, const uint32_t size[2], const uint32_t cell[2],
                        const recolor_color (*entries)[256]) {
  recolor_image image = {.bytes = rgba, .size = (size_t)size[0] * size[1] * 4, .width = size[0], .height = size[1]};
  TRY(recolor_store_new(&(recolor_store_desc){0}, &store));
  TRY(recolor_sheet_new(store, &image, &(recolor_sheet_desc){.cell_width = cell[0], .cell_height = cell[1]}, &sheet));
  for (int i = 0; i < 1024; i++) {
    TRY(recolor_row_new(sheet, &rows[i]));
    TRY(recolor_row_set_entries(rows[i], 0, entries[i], 256));
  }
  TRY(recolor_renderer_new(store, loader, &(recolor_renderer_desc){0}, &renderer));
  return NULL;
}

const char *heroes_draw(const actor *actors, uint32_t time) {
  const recolor_sprite plain = recolor_make_sprite(sheet);
  for (int i = 0; i < 10000; i++) {
    const actor *own = &actors[i];
    recolor_sprite *sprite = &sprites[i];
    *sprite = plain;
    sprite->frame = own->frame;
    sprite->row = rows[own->row];
    sprite->x = (float)((own->start[0] + own->speed[0] * time) % own->room[0]);
    sprite->y = (float)((own->start[1] + own->speed[1] * time) % own->room[1]);
    sprite->scale_x = own->scale;
    sprite->scale_y = own->scale;
  }
  TRY(recolor_draw_sprites(renderer, &(recolor_pass){.clear_color = 0x000000ff}, sprites, 10000, NULL));
  return NULL;
}

void heroes_close(void) {
  recolor_renderer_destroy(renderer);
  recolor_free(store);
}
