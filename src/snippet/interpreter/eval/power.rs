//! `**` on floats.
//!
//! CPython calls the C library's `pow`, which is not correctly rounded. If the exact power is
//! almost halfway between two floats, the library may return either, so the result is unknown.

use crate::snippet::interpreter::halt::{Result, unmodelled};
use crate::snippet::interpreter::value::{UnknownValue, Value};

pub fn power(base: f64, exponent: f64) -> Result<Value> {
    // This is correctly rounded. `powf` would differ between a browser and a terminal.
    let rounded = pxfm::f_pow(base, exponent);
    if !rounded.is_finite() {
        return Err(unmodelled("a power that is complex or infinite"));
    }
    let result = Value::Float(rounded);
    if may_round_differently(base.abs(), exponent, rounded.abs()) {
        return Ok(UnknownValue::derived(Some(result)));
    }
    Ok(result)
}

/// Whether the error of `pow` is large enough to select a neighbour of the `rounded` power.
fn may_round_differently(base: f64, exponent: f64, rounded: f64) -> bool {
    /// A power with a smaller natural logarithm is far below the smallest float.
    const UNDERFLOW_LOGARITHM: f64 = -750.0;

    // The C standard specifies these results exactly.
    if base == 0.0 || base == 1.0 || !base.is_finite() || !exponent.is_finite() {
        return false;
    }
    if !rounded.is_normal() {
        return ln(base).high * exponent > UNDERFLOW_LOGARITHM;
    }
    let logarithm = ln(base).multiply(exponent.into());
    let relative_error = logarithm.subtract(ln(rounded)).high;
    let neighbour = if relative_error > 0.0 { rounded.next_up() } else { rounded.next_down() };
    // Both are in units of the last place. The error of `pow` grows with the logarithm.
    let distance_to_tie = 0.5 - relative_error / ((neighbour - rounded) / rounded);
    let library_error = 0.02 + logarithm.high.abs() / 16384.0;
    distance_to_tie < library_error
}

/// The natural logarithm of a positive, finite number.
fn ln(number: f64) -> DoubleDouble {
    const LN_2: DoubleDouble =
        DoubleDouble { high: std::f64::consts::LN_2, low: 2.319_046_813_846_299_6e-17 };
    const TERMS: u32 = 18;

    let mut mantissa = number;
    let mut binary_exponent = 0.0;
    while mantissa > 1.5 {
        mantissa /= 2.0;
        binary_exponent += 1.0;
    }
    while mantissa < 0.75 {
        mantissa *= 2.0;
        binary_exponent -= 1.0;
    }
    // ln m = 2 (z + z³/3 + z⁵/5 + …), where z = (m - 1) / (m + 1).
    let z = DoubleDouble::sum(mantissa, -1.0).divide(DoubleDouble::sum(mantissa, 1.0));
    let z_squared = z.multiply(z);
    let mut numerator = z.add(z);
    let mut total = LN_2.multiply(f64::into(binary_exponent));
    for term in 0..TERMS {
        total = total.add(numerator.divide(f64::from(2 * term + 1).into()));
        numerator = numerator.multiply(z_squared);
    }
    total
}

/// A number with about 106 bits of precision, stored as the sum of two floats.
#[derive(Clone, Copy)]
struct DoubleDouble {
    high: f64,
    low: f64,
}

impl From<f64> for DoubleDouble {
    fn from(high: f64) -> DoubleDouble {
        DoubleDouble { high, low: 0.0 }
    }
}

impl DoubleDouble {
    /// The exact sum of two floats.
    fn sum(a: f64, b: f64) -> DoubleDouble {
        let high = a + b;
        let b_rounded = high - a;
        DoubleDouble { high, low: (a - (high - b_rounded)) + (b - b_rounded) }
    }

    fn add(self, other: DoubleDouble) -> DoubleDouble {
        let sum = DoubleDouble::sum(self.high, other.high);
        DoubleDouble::sum(sum.high, sum.low + self.low + other.low)
    }

    fn subtract(self, other: DoubleDouble) -> DoubleDouble {
        self.add(DoubleDouble { high: -other.high, low: -other.low })
    }

    fn multiply(self, other: DoubleDouble) -> DoubleDouble {
        let high = self.high * other.high;
        let rounding_error = self.high.mul_add(other.high, -high);
        DoubleDouble::sum(high, rounding_error + self.high * other.low + self.low * other.high)
    }

    fn divide(self, divisor: DoubleDouble) -> DoubleDouble {
        let quotient = self.high / divisor.high;
        let remainder = self.subtract(divisor.multiply(quotient.into()));
        DoubleDouble::sum(quotient, remainder.high / divisor.high)
    }
}
