//! Lines a sheet's small pictures up in strips, each of which takes one rectangle of a page.
//!
//! etagere counts its rectangles in 16 bits, and a page can hold far more small frames than that.

use std::cmp::Reverse;

use super::page::PADDING;

/// A picture joins a strip only while that stays within this width.
const WIDEST: u32 = 256;

/// Pictures side by side, with their tops in line.
pub(super) struct Strip<'a> {
    pub pictures: &'a [usize],
    /// With each picture's padding.
    pub size: [u32; 2],
}

/// `pictures` are indices into `sizes`. They are sorted, tallest first, which fills shelves best.
pub(super) fn strips<'a>(
    pictures: &'a mut [usize],
    sizes: &[[u32; 2]],
    page_side: u32,
) -> Vec<Strip<'a>> {
    let padded_width = |picture: usize| sizes[picture][0] + 2 * PADDING;
    let padded_height = |picture: usize| sizes[picture][1] + 2 * PADDING;
    pictures.sort_by_key(|&picture| Reverse(padded_height(picture)));
    let widest = WIDEST.min(page_side / 4);

    let mut strips = Vec::new();
    let mut rest = &*pictures;
    while let Some(&first) = rest.first() {
        let height = padded_height(first);
        let mut width = padded_width(first);
        let mut count = 1;
        for &next in &rest[1..] {
            let fits = width + padded_width(next) <= widest;
            let wastes_little = padded_height(next) * 4 > height * 3;
            if !(fits && wastes_little) {
                break;
            }
            width += padded_width(next);
            count += 1;
        }
        strips.push(Strip { pictures: &rest[..count], size: [width, height] });
        rest = &rest[count..];
    }
    strips
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strip_ends_when_it_is_full_or_the_next_picture_is_much_lower() {
        let sizes = [[98, 8], [98, 38], [98, 30], [98, 38], [8, 8]];
        let mut pictures = [0, 1, 2, 3, 4];
        let strips = strips(&mut pictures, &sizes, 4096);
        let found: Vec<_> = strips.iter().map(|strip| (strip.pictures, strip.size)).collect();
        assert_eq!(found, [(&[1, 3][..], [200, 40]), (&[2], [100, 32]), (&[0, 4], [110, 10])]);
    }
}
