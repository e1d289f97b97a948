// Draws each scene twice, through the adapter and with raylib's own draw of the same colors, and compares.

#include "../hosts/raylib/recolor_raylib.h"
// raylib has colors of these names too.
#undef RED
#undef GREEN
#undef BLUE
#undef WHITE
#undef BLACK
#include "support.h"

void *glfwGetProcAddress(const char *name);

enum { WIDTH = 96, HEIGHT = 64 };
enum scene { PLAIN, CAMERA, MATRIX_STACK, SCISSOR, PERSPECTIVE, SCENE_COUNT };

static recolor_renderer renderer;
static recolor_sprite sprite;
static Texture2D texture;

static void draw_nothing(void) {}
static void draw_ours(void) { OK(recolor_raylib_draw(renderer, (recolor_pass){0}, &sprite, 1)); }
static void draw_theirs(void) { DrawTextureEx(texture, (Vector2){8, 8}, 0, 8, GetColor(WHITE)); }

static void paint(enum scene scene, void (*draw)(void)) {
  ClearBackground(GetColor(0x333366ff));
  DrawRectangle(0, 10, 60, 30, GetColor(0x006600ff));
  if (scene == CAMERA) BeginMode2D((Camera2D){.offset = {60, 4}, .rotation = 90, .zoom = 2});
  if (scene == SCISSOR) BeginScissorMode(12, 4, 9, 9);
  if (scene == PERSPECTIVE) BeginMode3D((Camera3D){{16, 8, -64}, {16, 8, 0}, {0, -1, 0}, 90, CAMERA_PERSPECTIVE});
  rlPushMatrix();
  if (scene == MATRIX_STACK) {
    rlTranslatef(20, 6, 0);
    rlScalef(2, 3, 1);
  }
  draw();
  rlPopMatrix();
  if (scene == CAMERA) EndMode2D();
  if (scene == SCISSOR) EndScissorMode();
  if (scene == PERSPECTIVE) EndMode3D();
  DrawRectangle(22, 0, 1, HEIGHT, GetColor(WHITE));
}

static Image on_screen(enum scene scene, void (*draw)(void)) {
  BeginDrawing();
  paint(scene, draw);
  rlDrawRenderBatchActive();
  Image image = LoadImageFromScreen();
  EndDrawing();
  return image;
}

static Image in_texture(enum scene scene, void (*draw)(void)) {
  RenderTexture2D target = LoadRenderTexture(HEIGHT, HEIGHT);
  BeginTextureMode(target);
  paint(scene, draw);
  EndTextureMode();
  Image image = LoadImageFromTexture(target.texture);
  UnloadRenderTexture(target);
  return image;
}

// Frees both images.
static int are_equal(Image first, Image second) {
  int is_same = memcmp(first.data, second.data, (size_t)first.width * first.height * 4) == 0;
  UnloadImage(first);
  UnloadImage(second);
  return is_same;
}

int main(void) {
  SetTraceLogLevel(LOG_ERROR);
  InitWindow(WIDTH, HEIGHT, "raylib test");
  recolor_store store = new_store();
  OK(recolor_renderer_new(store, glfwGetProcAddress, NULL, &renderer));
  sprite = recolor_make_sprite(new_sheet(store, STRIP(RED, BLUE), (recolor_sheet_desc){0}));
  sprite.x = sprite.y = sprite.scale_x = sprite.scale_y = 8;
  sprite.row = new_row(sprite.sheet);
  OK(recolor_row_swap(sprite.row, RED, GREEN));
  texture = LoadTextureFromImage((Image){(void *)STRIP(GREEN, BLUE)->bytes, 2, 1, 1, PIXELFORMAT_UNCOMPRESSED_R8G8B8A8});

  Image (*targets[])(enum scene, void (*)(void)) = {on_screen, in_texture};
  for (size_t i = 0; i < COUNT(targets); i++) {
    for (enum scene scene = PLAIN; scene < SCENE_COUNT; scene++) {
      EXPECT(!are_equal(targets[i](scene, draw_theirs), targets[i](scene, draw_nothing)));
      EXPECT(are_equal(targets[i](scene, draw_theirs), targets[i](scene, draw_ours)));
    }
  }
  OK(recolor_renderer_destroy(renderer));
  OK(recolor_free(store));
  CloseWindow();
  puts("ok: C: raylib");
}
