// What came after the first release, checked by pixels.

#include "support.h"
// This needs support.h first.
#include "context.h"

static recolor_store store;
static recolor_renderer renderer;
static recolor_report report;

static void draw_object(recolor_object object) {
  OK(recolor_draw_meshes(renderer, &(recolor_pass){.clear_color = BLACK}, &object, 1, &report));
}

static void uv_meshes(void) {
  recolor_mesh_desc desc = two_triangles();
  desc.technique = RECOLOR_TECHNIQUE_UV;
  desc.looks = new_looks("version = 1\n[parts]\nright = ['#0000ff']");
  recolor_object object = recolor_make_object(0);
  OK(recolor_mesh_new(store, &desc, &object.mesh));
  draw_object(object), SHOWS(RED, BLUE);
  OK(recolor_mesh_set_part(object.mesh, desc.looks, "right", GREEN));
  draw_object(object), SHOWS(RED, GREEN);
  recolor_color colors[2];
  size_t count;
  OK(recolor_get_colors(object.mesh, colors, 2, &count));
  OK(recolor_mesh_set_color(object.mesh, colors[0] == RED ? 0 : 1, WHITE));
  draw_object(object), SHOWS(WHITE, GREEN);
  OK(recolor_free(desc.looks));
}

static recolor_row flat_gradient(recolor_mesh mesh, recolor_color color) {
  recolor_row row = new_row(mesh);
  OK(recolor_row_set_gradient(row, &color, NULL, 1));
  return row;
}

static void gradient_meshes(void) {
  recolor_mesh_desc desc = two_triangles();
  desc.technique = RECOLOR_TECHNIQUE_GRADIENT;
  desc.texture = STRIP(0x808080ff);
  desc.uvs = (float[12]){0};
  recolor_object object = recolor_make_object(0);
  OK(recolor_mesh_new(store, &desc, &object.mesh));
  object.row = new_row(object.mesh);
  draw_object(object), SHOWS(0x808080ff, 0x808080ff);
  object.row = flat_gradient(object.mesh, GREEN);
  object.green_row = flat_gradient(object.mesh, WHITE);
  draw_object(object), SHOWS(GREEN, 0x808080ff);
  object.blue_row = flat_gradient(object.mesh, RED);
  draw_object(object), SHOWS(GREEN, RED);
  desc.colors = (recolor_color[]){GREEN, GREEN, GREEN, RED, RED, RED};
  OK(recolor_mesh_new(store, &desc, &object.mesh));
  draw_object(object), SHOWS(WHITE, GREEN);
}

int main(int argc, char **argv) {
  root = argv[argc - 1];
  open_context();
  store = new_store();
  renderer = new_renderer(store, (recolor_renderer_desc){0});
  uv_meshes();
  gradient_meshes();
  OK(recolor_renderer_destroy(renderer));
  OK(recolor_free(store));
  close_context();
  puts("ok: C: scenes");
}
