//! Groups weighted points by k-means.

/// A color, how it answers to swaps, and its part.
pub(super) type Point = [f32; 7];
const ROUNDS: usize = 4;

/// The centers, which start with `fixed`, and the number of each point's center. `seeds` are groups of
/// points that start apart. There are at most `most` centers.
pub(super) fn cluster(
    points: &[(Point, f32)],
    fixed: &[Point],
    seeds: Vec<Vec<usize>>,
    most: usize,
) -> (Vec<Point>, Vec<usize>) {
    let mut groups: Vec<_> = seeds
        .into_iter()
        .take(most - fixed.len())
        .map(|members| Group::of(points, members))
        .collect();
    while fixed.len() + groups.len() < most {
        let widest =
            (0..groups.len()).max_by(|&a, &b| groups[a].spread.total_cmp(&groups[b].spread));
        let Some(widest) = widest.filter(|&widest| groups[widest].spread > 0.0) else { break };
        let Group { members, center, axis, .. } = groups.swap_remove(widest);
        let (low, high): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|&i| points[i].0[axis] < center[axis]);
        match low.is_empty() || high.is_empty() {
            true => groups.push(Group { spread: 0.0, ..Group::of(points, [low, high].concat()) }),
            false => groups.extend([low, high].map(|members| Group::of(points, members))),
        }
    }
    let mut centers: Vec<_> =
        fixed.iter().copied().chain(groups.iter().map(|group| group.center)).collect();
    for round in 0.. {
        let owners: Vec<_> = points.iter().map(|(point, _)| nearest(&centers, point)).collect();
        if round == ROUNDS {
            return (centers, owners);
        }
        let mut members = vec![Vec::new(); centers.len()];
        owners.iter().enumerate().for_each(|(point, &owner)| members[owner].push(point));
        for (center, members) in
            centers.iter_mut().zip(members).skip(fixed.len()).filter(|pair| !pair.1.is_empty())
        {
            *center = Group::of(points, members).center;
        }
    }
    unreachable!("the last round returns")
}

pub(super) fn distance(a: &Point, b: &Point) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

fn nearest(centers: &[Point], point: &Point) -> usize {
    // Floats that are not negative sort as their bits do.
    (0..centers.len())
        .min_by_key(|&center| distance(&centers[center], point).to_bits())
        .unwrap_or(0)
}

struct Group {
    members: Vec<usize>,
    center: Point,
    /// The axis along which it is widest, and its weighted squared distances there.
    axis: usize,
    spread: f32,
}

impl Group {
    fn of(points: &[(Point, f32)], members: Vec<usize>) -> Self {
        let sum = |value: &dyn Fn(&Point) -> f32| -> f64 {
            members.iter().map(|&i| f64::from(value(&points[i].0)) * f64::from(points[i].1)).sum()
        };
        let weight = sum(&|_| 1.0);
        let center: Point = std::array::from_fn(|axis| (sum(&|point| point[axis]) / weight) as f32);
        let spreads: Point = std::array::from_fn(|axis| {
            sum(&|point| (point[axis] - center[axis]) * (point[axis] - center[axis])) as f32
        });
        let axis = (0..spreads.len()).max_by_key(|&axis| spreads[axis].to_bits()).unwrap_or(0);
        Self { members, center, axis, spread: spreads[axis] }
    }
}
