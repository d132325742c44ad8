//! Loads and stores of every size and pattern, against a plain copy of the bytes.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use warpscope_isa::Element;
use warpscope_model::Scalar;
use warpscope_sim::{Argument, Buffer, MAX_BUFFER_BYTES, Plan};

use crate::{finish, launch};

const BYTES: usize = 8192;

fn bytes(name: &str, length: u64, contents: Vec<u8>) -> Buffer {
    let element = Element { scalar: Scalar::U8, scalars: 1 };
    Buffer { name: name.into(), element, length: Some(length), pinned: false, contents: Arc::new(contents) }
}

/// An element for each lane: in rows of some width and step, or scattered.
fn any_pattern() -> impl Strategy<Value = Vec<usize>> {
    let rows = (0..100usize, 1..=32usize, 0..3usize, 0..10usize).prop_map(|(first, width, step, pitch)| {
        (0..32).map(|lane| first + lane % width * step + lane / width * pitch).collect()
    });
    prop_oneof![3 => rows, 1 => prop::collection::vec(0..BYTES / 16, 32)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_copy_moves_each_lanes_bytes(from in any_pattern(), to in any_pattern(), size in 0..5usize, lanes in 1..=32usize) {
        let (each, suffix) = (1 << size, [".U8", ".U16", "", ".64", ".128"][size]);
        let code = format!(
            "S2R R0, SR_TID.X\nMOV R1, 0x8\nIMAD.WIDE R2, R0, R1, c[0x0][0x160]\nLDG.E.64 R4, [R2]\nMOV R1, {each:#x}
            IMAD.WIDE R2, R4, R1, c[0x0][0x168]\nIMAD.WIDE R6, R5, R1, c[0x0][0x170]
            LDG.E{suffix} R8, [R2]\nSTG.E{suffix} [R6], R8\nEXIT"
        );
        let places = from.iter().zip(&to).flat_map(|(&from, &to)| [from as u32, to as u32]).flat_map(u32::to_le_bytes);
        let source: Vec<u8> = (0..BYTES).map(|at| (at % 251) as u8).collect();
        let buffers = [("places", places.collect()), ("source", source.clone()), ("copy", vec![255; BYTES])];
        let mut launch = launch("h100", &code, 1, lanes as u32);
        launch.arguments = (0..).step_by(8).zip(buffers)
            .map(|(offset, (name, contents))| Argument::Pointer { offset, buffer: bytes(name, BYTES as u64, contents) })
            .collect();

        let mut expected = vec![255; BYTES];
        for lane in 0..lanes {
            expected[to[lane] * each..][..each].copy_from_slice(&source[from[lane] * each..][..each]);
        }
        let copy = finish(launch, Plan::Exact).contents("copy", 0, BYTES as u32).unwrap();
        prop_assert!(copy.into_iter().eq(expected.into_iter().map(f64::from)));
    }
}

#[test]
fn the_longest_buffer_can_be_used_to_its_end() {
    let code = format!(
        "MOV R2, c[0x0][0x160]\nMOV R3, c[0x0][0x164]\nIADD3 R3, R3, {:#x}, RZ\nMOV R4, 0x7\nSTG.E.U8 [R2+-0x1], R4\nEXIT",
        MAX_BUFFER_BYTES >> 32
    );
    let mut launch = launch("b200", &code, 1, 1);
    launch.arguments = vec![Argument::Pointer { offset: 0, buffer: bytes("x", MAX_BUFFER_BYTES, Vec::new()) }];
    assert_eq!(finish(launch, Plan::Exact).contents("x", MAX_BUFFER_BYTES - 2, 2), Ok(vec![0.0, 7.0]));
}
