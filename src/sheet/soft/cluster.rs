//! Divides weighted points into groups, by splitting the widest group in two until there are enough.
//!
//! Unlike k-means over all points, this never moves a point out of the group that it started in, and its time
//! hardly grows with the number of groups.

pub(in crate::sheet) const DIMENSIONS: usize = 7;
pub(in crate::sheet) type Place = [f32; DIMENSIONS];

/// A split is sought on at most this many of a group's points.
const TRIAL_POINTS: usize = 256;
/// Rounds of 2-means that improve each split.
const ROUNDS: usize = 4;

#[derive(Clone, Copy)]
pub(in crate::sheet) struct Point {
    pub place: Place,
    pub weight: f32,
    /// What the point stands for.
    pub sample: u32,
}

pub(in crate::sheet) struct Group {
    /// There is at least one.
    pub points: Vec<Point>,
    pub center: Place,
    /// The weighted sum of squared distances from the center. It is 0 for a group that cannot be split.
    spread: f32,
}

/// Splits the `seeds` until there are `most` groups, or none can be split.
pub(in crate::sheet) fn split(seeds: Vec<Vec<Point>>, most: usize) -> Vec<Group> {
    let mut groups: Vec<_> = seeds.into_iter().map(Group::new).collect();
    while groups.len() < most {
        let splittable = (0..groups.len()).filter(|&number| groups[number].spread > 0.0);
        let Some(widest) =
            splittable.max_by(|&a, &b| groups[a].spread.total_cmp(&groups[b].spread))
        else {
            break;
        };
        match groups[widest].halves() {
            Some([first, second]) => {
                groups[widest] = first;
                groups.push(second);
            }
            None => groups[widest].spread = 0.0,
        }
    }
    groups
}

impl Group {
    fn new(points: Vec<Point>) -> Self {
        let center = center_of(points.iter());
        let spread =
            points.iter().map(|point| point.weight * distance_squared(&point.place, &center)).sum();
        Self { points, center, spread }
    }

    /// The point that is nearest to the center.
    pub fn typical_point(&self) -> &Point {
        let distance = |point: &&Point| distance_squared(&point.place, &self.center);
        self.points
            .iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .expect("a group has a point")
    }

    fn halves(&self) -> Option<[Self; 2]> {
        let pull = |point: &&Point| point.weight * distance_squared(&point.place, &self.center);
        let outlier = self.points.iter().max_by(|a, b| pull(a).total_cmp(&pull(b)))?;
        // The first cut goes through the center, across the way to the point that pulls hardest.
        let opposite = std::array::from_fn(|axis| 2.0 * self.center[axis] - outlier.place[axis]);
        let mut centers = [outlier.place, opposite];
        let trial = self.points.iter().step_by(self.points.len().div_ceil(TRIAL_POINTS));
        for _ in 0..ROUNDS {
            let cut = Cut::between(&centers);
            let sides = [true, false]
                .map(|side| trial.clone().filter(move |point| cut.is_nearer_first(point) == side));
            if sides.iter().any(|side| side.clone().next().is_none()) {
                break;
            }
            centers = sides.map(center_of);
        }
        let cut = Cut::between(&centers);
        let (first, second): (Vec<_>, Vec<_>) =
            self.points.iter().partition(|point| cut.is_nearer_first(point));
        (!first.is_empty() && !second.is_empty()).then(|| [first, second].map(Self::new))
    }
}

/// The plane halfway between two centers.
#[derive(Clone, Copy)]
struct Cut {
    normal: Place,
    offset: f32,
}

impl Cut {
    fn between([first, second]: &[Place; 2]) -> Self {
        let normal: Place = std::array::from_fn(|axis| first[axis] - second[axis]);
        let offset =
            (0..DIMENSIONS).map(|axis| normal[axis] * (first[axis] + second[axis]) / 2.0).sum();
        Self { normal, offset }
    }

    fn is_nearer_first(&self, point: &Point) -> bool {
        point.place.iter().zip(self.normal).map(|(along, normal)| along * normal).sum::<f32>()
            > self.offset
    }
}

fn center_of<'a>(points: impl Iterator<Item = &'a Point>) -> Place {
    let mut sums = [0.0; DIMENSIONS];
    let mut weight = 0.0;
    for point in points {
        weight += f64::from(point.weight);
        for (sum, along) in sums.iter_mut().zip(point.place) {
            *sum += f64::from(along) * f64::from(point.weight);
        }
    }
    sums.map(|sum| (sum / weight) as f32)
}

pub(in crate::sheet) fn distance_squared(a: &Place, b: &Place) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}
