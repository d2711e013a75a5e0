//! rand-shuffle SIZE: prints the best seconds for one shuffle, with the default generator and then the fastest.

use rand::{rngs::SmallRng, seq::SliceRandom, Rng, SeedableRng};
use std::{hint::black_box, time::Instant};

fn best_time(size: u32, mut rng: impl Rng) -> f64 {
    let mut items: Vec<u32> = (0..size).collect();
    let repeats = (2_000_000 / size).max(1);
    let time = |_| {
        let start = Instant::now();
        for _ in 0..repeats {
            black_box(&mut items).shuffle(&mut rng);
        }
        start.elapsed().as_secs_f64() / f64::from(repeats)
    };
    (0..15).map(time).fold(f64::INFINITY, f64::min)
}

fn main() {
    let size = std::env::args().nth(1).and_then(|text| text.parse().ok());
    let size = size.expect("give a size");
    println!("{}", best_time(size, rand::rng()));
    println!("{}", best_time(size, SmallRng::seed_from_u64(1)));
}
