//! The arithmetic of the network: features are summed into one hidden layer, which scores each class and each heading.
//!
//! Only `+ - * /` and `sqrt` are used, which round alike everywhere, so every build trains the same weights.

/// Networks that start apart err apart, so their mean is sure only where they all are.
pub const MEMBERS: usize = 3;
pub const WIDTH: usize = 32;
pub type Row = [f32; WIDTH];

/// How much each of `count` features weighs in the sum.
pub fn share(count: usize) -> f32 {
    1.0 / (count.max(1) as f32).sqrt()
}

/// The first unit is always on, which gives every score a bias.
pub fn activate(mut sum: Row) -> Row {
    sum.iter_mut().for_each(|unit| *unit = unit.max(0.0));
    sum[0] = 1.0;
    sum
}

pub fn add(to: &mut Row, row: &Row, times: f32) {
    to.iter_mut().zip(row).for_each(|(to, from)| *to += from * times);
}

/// In eight lanes, which the compiler can do at once.
pub fn dot(one: &Row, other: &Row) -> f32 {
    let mut lanes = [0.0_f32; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        (0..8).for_each(|lane| lanes[lane] += one[lane] * other[lane]);
    }
    lanes.iter().sum()
}

/// Scores as probabilities: the first `classes` exclude each other, and the rest stand alone.
pub fn probabilities(scores: &mut [f32], classes: usize) {
    let (rivals, alone) = scores.split_at_mut(classes);
    let best = rivals.iter().copied().fold(f32::MIN, f32::max);
    rivals.iter_mut().for_each(|score| *score = exp(*score - best));
    let total: f32 = rivals.iter().sum();
    rivals.iter_mut().for_each(|score| *score /= total);
    alone.iter_mut().for_each(|score| *score = 1.0 / (1.0 + exp(-*score)));
}

fn exp(power: f32) -> f32 {
    (0..10).fold(1.0 + power.clamp(-30.0, 30.0) / 1024.0, |root, _| root * root)
}
