// What a software renderer does. It needs no context, so builds for other processors run it too.

#include "support.h"

static recolor_store store;

static void pixels(void) {
  unsigned char rgba[12];
  recolor_sheet sheet;
  OK(recolor_sheet_new(store, STRIP(RED, 0x0000ff80, 0), NULL, &sheet));
  recolor_row row = new_row(sheet);
  OK(recolor_row_swap(row, BLUE, GREEN));
  OK(recolor_sheet_get_pixels(sheet, row, rgba, sizeof rgba));
  EXPECT(memcmp(rgba, STRIP(RED, 0x00ff0080)->bytes, 8) == 0 && rgba[11] == 0);
  OK(recolor_sheet_get_pixels(sheet, 0, rgba, sizeof rgba));
  EXPECT(memcmp(rgba, STRIP(RED, 0x0000ff80)->bytes, 8) == 0);

  sheet = new_sheet(store, STRIP(BLACK, WHITE), (recolor_sheet_desc){.mode = RECOLOR_MODE_GRADIENT});
  row = new_row(sheet);
  OK(recolor_row_set_gradient(row, (recolor_color[]){RED, GREEN}, NULL, 2));
  OK(recolor_sheet_get_pixels(sheet, row, rgba, sizeof rgba));
  EXPECT(memcmp(rgba, STRIP(RED, GREEN)->bytes, 8) == 0);
}

static void names(void) {
  recolor_image png = read_image("examples/assets/hero.png");
  recolor_sheet sheet = new_sheet(store, &png, (recolor_sheet_desc){.frame_list = read_file("examples/assets/hero.json")});
  recolor_sheet_names first, second;
  OK(recolor_sheet_get_names(sheet, &first));
  OK(recolor_sheet_get_names(sheet, &second));
  EXPECT(first.frame_count == 6 && strcmp(first.frames[4], "hero_walk_4") == 0);
  EXPECT(first.clip_count == 1 && strcmp(first.clips[0], "walk") == 0 && second.clips[0] == first.clips[0]);
  OK(recolor_sheet_replace(sheet, &png, NULL));
  OK(recolor_sheet_get_names(sheet, &second));
  EXPECT(second.frame_count == 1 && strcmp(second.frames[0], "") == 0 && second.clip_count == 0);
}

static void counts(void) {
  recolor_sheet sheet = new_sheet(store, STRIP(RED, GREEN, BLUE), (recolor_sheet_desc){0});
  recolor_row row = new_row(sheet);
  size_t count;
  OK(recolor_get_colors(sheet, NULL, 0, &count));
  EXPECT(count == 3);
  OK(recolor_row_swap(row, RED, WHITE));
  OK(recolor_row_get_edits(row, NULL, 0, &count));
  EXPECT(count == 1);
}

int main(int argc, char **argv) {
  root = argv[argc - 1];
  OK(recolor_store_new(NULL, &store));
  pixels();
  names();
  counts();
  OK(recolor_free(store));
  puts("ok: C: no GL");
}
