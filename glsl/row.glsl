// The vertical texture coordinate of a row's center. Call it in the vertex shader if you can:
// fragment math may have only 16 bits.
float recolor_row(float row_index, float inverse_atlas_height) {
    return (row_index + 0.5) * inverse_atlas_height;
}
