//! Classifies how the bytes that a loop writes grow with the number of iterations.

/// When a loop has this many samples, every second one is discarded.
const MAX_SAMPLES: usize = 8;
/// With fewer iterations than this, a trend could be a coincidence.
const MIN_ITERATIONS: u64 = 8;

/// All the iterations of one loop, over all its executions.
#[derive(Clone, Debug, Default)]
pub struct LoopHistory {
    /// The totals after evenly spaced numbers of iterations.
    pub samples: Vec<Sample>,
    pub last: Sample,
}

/// What a loop has written so far, including the loops and calls inside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    pub iterations: u64,
    pub bytes_written: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Growth {
    Linear,
    Quadratic,
    Exponential,
}

impl LoopHistory {
    pub fn end_iteration(&mut self, bytes_written: u64) {
        self.last.iterations += 1;
        self.last.bytes_written += bytes_written;
        let spacing = self.samples.first().map_or(1, |first| first.iterations);
        // The spacing is a power of two.
        if self.last.iterations & (spacing - 1) == 0 {
            self.samples.push(self.last);
        }
        if self.samples.len() == MAX_SAMPLES {
            self.samples.retain(|sample| sample.iterations % (2 * spacing) == 0);
        }
    }

    /// Two samples, of which the second has twice as many iterations as the first.
    pub fn doubling(&self) -> Option<[Sample; 2]> {
        let half = self.samples.len() / 2;
        (self.last.iterations >= MIN_ITERATIONS)
            .then(|| [self.samples[half - 1], self.samples[2 * half - 1]])
    }

    /// Returns `None` if the loop is too short, or if its early and late iterations do not all fit
    /// one `Growth`.
    pub fn growth(&self) -> Option<Growth> {
        let [half, whole] = self.doubling()?;
        let early = exponent(self.samples[0], self.samples[1]);
        let exponents = [exponent(half, whole), exponent(self.samples[1], self.last)];
        let all_are = |low: f64, high: f64| exponents.iter().all(|it| (low..=high).contains(it));
        if all_are(0.8, 1.25) && (0.5..=1.6).contains(&early) {
            Some(Growth::Linear)
        } else if all_are(1.6, 2.35) && early >= 1.1 {
            Some(Growth::Quadratic)
        } else if all_are(3.0, f64::MAX) && exponents[0] >= 1.6 * early {
            Some(Growth::Exponential)
        } else {
            None
        }
    }
}

/// The exponent `k` for which `bytes = c * iterations^k` fits both samples.
fn exponent(earlier: Sample, later: Sample) -> f64 {
    let bytes = later.bytes_written as f64 / earlier.bytes_written as f64;
    let iterations = later.iterations as f64 / earlier.iterations as f64;
    // `f64::ln` would make every run of the command load the C library for mathematics.
    pxfm::log(bytes) / pxfm::log(iterations)
}
