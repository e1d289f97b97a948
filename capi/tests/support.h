// What the C tests share. Each takes the repository's root as its argument.

#include <recolor.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RED 0xff0000ffU
#define GREEN 0x00ff00ffU
#define BLUE 0x0000ffffU
#define WHITE 0xffffffffU
#define BLACK 0x000000ffU
#define COUNT(array) (sizeof(array) / sizeof *(array))

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == RECOLOR_OK)
// The call fails with this status, and a message that has these words.
#define FAILS(status, words, call) EXPECT((call) == RECOLOR_ERROR_##status && strstr(recolor_message(), words))

static const char *root = ".";

static inline void expect(int holds, const char *condition, const char *file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: %s\nthe last message: %s\n", file, line, condition, recolor_message());
  exit(1);
}

// It lasts until the fourth call after this one.
static inline recolor_file read_file(const char *path) {
  static char buffers[4][1 << 16];
  static int calls;
  char full[1024], *bytes = buffers[calls++ % 4];
  snprintf(full, sizeof full, "%s/%s", root, path);
  FILE *file = fopen(full, "rb");
  EXPECT(file != NULL);
  recolor_file read = {strrchr(path, '/') + 1, bytes, fread(bytes, 1, sizeof buffers[0], file)};
  EXPECT(feof(file));
  fclose(file);
  return read;
}

static inline recolor_image read_image(const char *path) {
  recolor_file file = read_file(path);
  return (recolor_image){.name = file.name, .bytes = file.bytes, .size = file.size};
}

// An image one pixel high. It lasts until the fourth call after this one.
#define STRIP(...) strip((recolor_color[]){__VA_ARGS__}, COUNT(((recolor_color[]){__VA_ARGS__})))
static inline const recolor_image *strip(const recolor_color *colors, size_t count) {
  static unsigned char buffers[4][64];
  static recolor_image images[4];
  static int calls;
  int place = calls++ % 4;
  for (size_t i = 0; i < count * 4; i++) buffers[place][i] = (unsigned char)(colors[i / 4] >> (24 - i % 4 * 8));
  images[place] = (recolor_image){.bytes = buffers[place], .size = count * 4, .width = (uint32_t)count, .height = 1};
  return &images[place];
}

static inline recolor_store new_store(void) {
  recolor_store store;
  OK(recolor_store_new(&(recolor_store_desc){0}, &store));
  return store;
}

static inline recolor_sheet new_sheet(recolor_store store, const recolor_image *image, recolor_sheet_desc desc) {
  recolor_sheet sheet;
  OK(recolor_sheet_new(store, image, &desc, &sheet));
  return sheet;
}

static inline recolor_row new_row(recolor_handle source) {
  recolor_row row;
  OK(recolor_row_new(source, &row));
  return row;
}

static inline recolor_looks new_looks(const char *toml) {
  recolor_looks looks;
  OK(recolor_looks_new(&(recolor_file){"art/looks.toml", toml, strlen(toml)}, &looks));
  return looks;
}

// A red triangle and a blue one, over the left and the right texel of a view of 2 by 1.
static inline recolor_mesh_desc two_triangles(void) {
  static const float positions[] = {1, -9, 0.5F, 1, 9, 0.5F, -9, 0, 0.5F, 1, -9, 0.5F, 1, 9, 0.5F, 9, 0, 0.5F};
  static const uint32_t indices[] = {0, 1, 2, 3, 4, 5};
  static const recolor_color colors[] = {RED, RED, RED, BLUE, BLUE, BLUE};
  return (recolor_mesh_desc){
      .positions = positions, .vertex_count = 6, .indices = indices, .index_count = 6, .colors = colors};
}
