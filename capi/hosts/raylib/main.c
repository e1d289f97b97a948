// Three teams between a wall and a rail, which raylib draws. Run it beside hero.png and hero.toml.

#include "recolor_raylib.h"

// raylib for desktops has GLFW inside. If yours is built on SDL, use SDL_GL_GetProcAddress.
void *glfwGetProcAddress(const char *name);

// raylib ends the program at a fatal message.
static void check(recolor_status status) {
  if (status != RECOLOR_OK) TraceLog(LOG_FATAL, "%s", recolor_message());
}

static recolor_file load(const char *path) {
  int size = 0;
  unsigned char *bytes = LoadFileData(path, &size);
  return (recolor_file){.name = path, .bytes = bytes, .size = (size_t)size};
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
    heroes[i].x = 32 * (float)i;
    check(recolor_row_new(sheet, &heroes[i].row));
    check(recolor_row_set_part(heroes[i].row, looks, "tunic", &teams[i], 1));
  }
  recolor_free(looks);
  UnloadFileData((unsigned char *)png.bytes);
  UnloadFileData((unsigned char *)toml.bytes);
}

int main(void) {
  InitWindow(640, 256, "raylib host");
  SetTargetFPS(60);
  recolor_store store;
  recolor_renderer renderer;
  recolor_sprite heroes[3];
  check(recolor_store_new(NULL, &store));
  check(recolor_renderer_new(store, glfwGetProcAddress, NULL, &renderer));
  load_heroes(store, heroes);

  while (!WindowShouldClose()) {
    BeginDrawing();
    ClearBackground(GetColor(0x333366ff));
    BeginMode2D((Camera2D){.offset = {32, 32}, .zoom = 6});
    check(recolor_raylib_draw(renderer, (recolor_pass){0}, heroes, 3));
    EndMode2D();
    DrawRectangle(0, 192, 640, 16, GetColor(0x996633ff));
    EndDrawing();
  }
  recolor_renderer_destroy(renderer);
  recolor_free(store);
  CloseWindow();
  return 0;
}
