//! Polygons to triangles, each in its own plane.

use glam::DVec3;

use crate::error::{Result, invalid};

/// Cutting a concave polygon can take the square of its corners.
const MOST_CORNERS: usize = 4096;

/// With no `sizes`, all are triangles already.
pub(super) fn triangulate(
    positions: &[[f32; 3]],
    corners: Vec<u32>,
    sizes: &[u32],
) -> Result<Vec<u32>> {
    if sizes.is_empty() {
        return Ok(corners);
    }
    let (mut indices, mut rest, mut cutter, mut cut) =
        (Vec::new(), &corners[..], earcut::Earcut::new(), Vec::<u32>::new());
    for &size in sizes {
        let polygon = rest.split_off(..size as usize).unwrap_or_default();
        let point = |corner: usize| {
            DVec3::from(positions[polygon[corner % polygon.len()] as usize].map(f64::from))
        };
        let area = |[a, b, c]: [usize; 3]| (point(b) - point(a)).cross(point(c) - point(a));
        let fan = (2..polygon.len()).map(|corner| [0, corner - 1, corner]);
        let normal = fan.clone().map(area).sum::<DVec3>().normalize_or_zero();
        // A fan is right if none of its triangles is turned over.
        if normal == DVec3::ZERO || fan.clone().all(|triangle| area(triangle).dot(normal) >= 0.0) {
            indices.extend(fan.flatten().map(|corner| polygon[corner]));
            continue;
        }
        if polygon.len() > MOST_CORNERS {
            return Err(invalid!(
                "a concave face has {size} corners, and may have {MOST_CORNERS}; export it as triangles"
            ));
        }
        let (across, up) = normal.any_orthonormal_pair();
        cutter.earcut(
            (0..polygon.len()).map(|corner| [point(corner).dot(across), point(corner).dot(up)]),
            &[],
            &mut cut,
        );
        for &[a, b, c] in cut.as_chunks().0 {
            let [a, b, c] = [a, b, c].map(|corner| corner as usize);
            indices.extend(
                if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
                    .map(|corner| polygon[corner]),
            );
        }
    }
    Ok(indices)
}
