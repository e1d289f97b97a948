// Many frames: they allocate nothing, and go on while other threads load and edit. It is linked to the
// static library with --wrap, which catches our allocations and not the driver's.

#include <pthread.h>

#include "support.h"
// This needs support.h first.
#include "context.h"

static __thread int allocations;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
void *__wrap_malloc(size_t size) { return allocations++, __real_malloc(size); }
void *__wrap_calloc(size_t count, size_t size) { return allocations++, __real_calloc(count, size); }
void *__wrap_realloc(void *old, size_t size) { return allocations++, __real_realloc(old, size); }
// NOLINTEND(bugprone-reserved-identifier)

static const recolor_color art[] = {RED, GREEN, BLUE};
static recolor_store store;
static recolor_renderer renderer;
static recolor_batch batch;
static recolor_effect effect;
static recolor_image image;
static recolor_sprite sprites[300];
static recolor_object objects[20];

static void frame(int time) {
  recolor_sheet sheet = sprites[0].sheet;
  for (size_t i = 1; i < COUNT(sprites); i++) sprites[i].x = (float)((time + i) % SIDE);
  OK(recolor_store_advance(store, 0.04));
  OK(recolor_row_swap(sprites[0].row, RED, time % 2 ? WHITE : BLACK));
  OK(recolor_row_fade(sprites[1].row, sheet, WHITE, (float)(time % 10) / 10));
  OK(recolor_row_cross_fade(sprites[2].row, sheet, sprites[1].row, 0.5F));
  OK(recolor_row_cycle(sprites[3].row, sheet, art, 3, RECOLOR_CYCLE_BLENDED, (float)time / 3));
  OK(recolor_row_set_entries(sprites[4].row, time % 2, art, 2));
  OK(recolor_row_fade(objects[1].row, objects[1].mesh, WHITE, 0.5F));
  if (time % 5 == 0) OK(recolor_row_flash(sprites[5].row, WHITE, 0.1));
  OK(recolor_draw_meshes(renderer, &(recolor_pass){.clear_color = GREEN}, objects, COUNT(objects), NULL));
  OK(recolor_draw_sprites(renderer, &(recolor_pass){0}, sprites, COUNT(sprites), NULL));
  OK(recolor_draw_sprites(renderer, &(recolor_pass){0}, sprites, 10, NULL));
  OK(recolor_effect_set_values(effect, (float[]){(float)time}, 1));
  OK(recolor_batch_set(batch, 7, &sprites[7], &(recolor_sprite_extras){.params = {(float)time}}, 1));
  OK(recolor_draw_batch(renderer, &(recolor_pass){.effect = effect}, batch, NULL));
  EXPECT(pixel(0, 0) == (time % 2 ? WHITE : BLACK));
}

static void *work(void *name) {
  for (int i = 0; i < 300; i++) {
    recolor_sheet sheet = new_sheet(store, &image, (recolor_sheet_desc){0});
    recolor_row row = new_row(sheet);
    uint32_t frame;
    OK(recolor_row_swap(row, RED, BLUE));
    FAILS(NOT_FOUND, name, recolor_sheet_find_frame(sheet, name, &frame));
    OK(recolor_free(sheet));
    OK(recolor_free(row));
  }
  return NULL;
}

int main(void) {
  open_context();
  store = new_store();
  renderer = new_renderer(store, (recolor_renderer_desc){0});
  image = *strip(art, 3);
  recolor_sheet sheet = new_sheet(store, &image, (recolor_sheet_desc){0});
  recolor_mesh_desc model = two_triangles();
  recolor_mesh mesh;
  OK(recolor_mesh_new(store, &model, &mesh));
  for (size_t i = 0; i < COUNT(sprites); i++) sprites[i] = (recolor_sprite){.sheet = sheet, .row = new_row(sheet), .y = i ? 1 : 0};
  for (size_t i = 0; i < COUNT(objects); i++) objects[i] = (recolor_object){.mesh = mesh, .row = new_row(mesh)};
  OK(recolor_batch_new(store, &batch));
  OK(recolor_batch_set(batch, 0, sprites, NULL, COUNT(sprites)));
  OK(recolor_effect_new(renderer, "vec4 effect(vec4 color, vec2 texel, vec4 params) { return color; }", &effect));

  for (int time = 0; time < 10; time++) frame(time);
  EXPECT(allocations > 0);
  allocations = 0;
  for (int time = 10; time < 60; time++) frame(time);
  EXPECT(allocations == 0);

  pthread_t workers[2];
  pthread_create(&workers[0], NULL, work, "first");
  pthread_create(&workers[1], NULL, work, "second");
  for (int time = 0; time < 60; time++) frame(time);
  pthread_join(workers[0], NULL);
  pthread_join(workers[1], NULL);
  EXPECT(strcmp(recolor_message(), "") == 0);
  OK(recolor_renderer_destroy(renderer));
  OK(recolor_free(store));
  close_context();
  puts("ok: C: steady frames and threads");
}
