//! Eurydice's timer for whole programs. ../../__init__.py describes what it reads and prints.

use std::hint::black_box;
use std::io::BufRead;
use std::time::Instant;

fn best_seconds(text: &str) -> Option<f64> {
    let mut best = f64::INFINITY;
    for _ in 0..3 {
        let start = Instant::now();
        let report = black_box(eurydice_engine::Engine::new().run_source(text));
        if report.diagnostics.first_error().is_some() {
            return None;
        }
        best = best.min(start.elapsed().as_secs_f64());
        if best >= 0.005 {
            break;
        }
    }
    Some(best)
}

fn main() {
    for text in std::io::stdin().lock().split(0).map_while(Result::ok) {
        match best_seconds(&String::from_utf8_lossy(&text)) {
            Some(seconds) => println!("{seconds}"),
            None => println!("failed"),
        }
    }
}
