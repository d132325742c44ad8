//! Values for what neither the scenario nor the source gives, chosen so that the launch does its work.

use warpscope_model::{Dim3, Scalar};

pub const BLOCK: Dim3 = Dim3::new(256, 1, 1);
pub const THREADS: Dim3 = Dim3::new(1 << 20, 1, 1);

pub fn scalar(scalar: Scalar, threads: u64) -> String {
    match scalar {
        _ if scalar.is_float() => "0.5".to_owned(),
        _ if scalar.bytes() < 4 => "1".to_owned(),
        _ => threads.min(i32::MAX as u64).to_string(),
    }
}

/// A 1 is harmless as an index, a divisor and a loop bound. Bytes are mostly pixels or text, and should vary.
pub fn contents(scalar: Scalar) -> &'static str {
    match scalar {
        _ if scalar.is_float() => "rand(i)",
        Scalar::U8 => "hash(i) % 256",
        Scalar::I8 => "hash(i) % 128",
        _ => "1",
    }
}
