//! What a buffer holds after a launch, whole or in a few numbers.

use warpscope_model::{BufferSummary, Diagnostic, Scalar};

use crate::execute::GlobalMemory;

const LEADING_SCALARS: usize = 16;

/// Every buffer that has a name.
pub fn summarize(global: &GlobalMemory) -> Result<Vec<(String, BufferSummary)>, Diagnostic> {
    let named = global.buffers().enumerate().filter(|(_, buffer)| !buffer.name.is_empty());
    named
        .map(|(index, buffer)| Ok((buffer.name.clone(), summarize_one(global, index, buffer.element.scalar)?)))
        .collect()
}

/// Up to `count` scalars of a buffer, from the `first` on.
pub fn contents(global: &GlobalMemory, name: &str, first: u64, count: u32) -> Result<Vec<f64>, Diagnostic> {
    let named = global.buffers().enumerate().find(|(_, buffer)| buffer.name == name);
    let (index, buffer) = named.ok_or_else(|| Diagnostic::error(format!("there is no buffer `{name}`")))?;
    let (scalar, mut values) = (buffer.element.scalar, Vec::new());
    let [start, end] = [first, first.saturating_add(count.into())].map(|at| at.saturating_mul(scalar.bytes().into()));
    global.read_out(index, start..end, |bytes| values.extend(numbers(scalar, bytes)))?;
    Ok(values)
}

fn summarize_one(global: &GlobalMemory, index: usize, scalar: Scalar) -> Result<BufferSummary, Diagnostic> {
    let mut summary = BufferSummary { first: Vec::new(), sum: 0.0, norm: 0.0, checksum: 0.0 };
    let (mut position, mut squares) = (0u32, 0.0);
    global.read_out(index, 0..u64::MAX, |bytes| {
        for value in numbers(scalar, bytes) {
            if summary.first.len() < LEADING_SCALARS {
                summary.first.push(value);
            }
            summary.sum += value;
            squares += value * value;
            summary.checksum += value * (f64::from(hash(!position) >> 8) / f64::from(1 << 24) - 0.5);
            position = position.wrapping_add(1);
        }
    })?;
    Ok(BufferSummary { norm: squares.sqrt(), ..summary })
}

fn hash(value: u32) -> u32 {
    let steps = [(16, 0x85eb_ca6b), (13, 0xc2b2_ae35), (16, 1)];
    steps
        .into_iter()
        .fold(value.wrapping_add(0x9e37_79b9), |hash, (shift, factor)| (hash ^ hash >> shift).wrapping_mul(factor))
}

#[inline(always)]
fn numbers(scalar: Scalar, bytes: &[u8]) -> impl Iterator<Item = f64> {
    bytes.chunks_exact(scalar.bytes() as usize).map(move |bytes| number(scalar, bytes))
}

#[inline(always)]
fn number(scalar: Scalar, bytes: &[u8]) -> f64 {
    use bytemuck::pod_read_unaligned as read;
    match scalar {
        Scalar::Bool | Scalar::U8 => bytes[0].into(),
        Scalar::I8 => read::<i8>(bytes).into(),
        Scalar::I16 => read::<i16>(bytes).into(),
        Scalar::U16 => read::<u16>(bytes).into(),
        Scalar::I32 => read::<i32>(bytes).into(),
        Scalar::U32 => read::<u32>(bytes).into(),
        Scalar::I64 => read::<i64>(bytes) as f64,
        Scalar::U64 => read::<u64>(bytes) as f64,
        Scalar::F16 => half::f16::from_bits(read(bytes)).to_f64(),
        Scalar::F32 => read::<f32>(bytes).into(),
        Scalar::F64 => read(bytes),
    }
}
