//! `engine SAMPLES SCRIPT`: prints the seconds that the library takes over a script, as peers are timed.
//!
//! With no samples it is exact. `compare.py` starts it anew for each run, so that nothing is remembered.

use std::time::Instant;

use oddsmith::{Diagnostic, MethodChoice, Session, Settings};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Diagnostic> {
    let [samples, script] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else { return Ok(()) };
    let mut settings = Settings::default();
    settings.samples = samples.parse().ok().filter(|&samples| samples > 0);
    settings.method = if settings.samples.is_some() { MethodChoice::Sample } else { MethodChoice::Exact };
    oddsmith::with_room(|| {
        let mut session = Session::new(settings);
        let start = Instant::now();
        session.answer(script)?;
        println!("{}", start.elapsed().as_secs_f64());
        Ok(())
    })
}
