//! Cycles for each access of 32 warps that do nothing else, as `clock()` measured them on the H100.

use warpscope_sim::Plan;

use crate::{finish, launch};

/// Lanes come in groups of `2 ^ group`; `stride` and `step` are the bytes between groups, and within one.
fn passes(access: &str, (group, stride, step): (u32, u32, u32)) -> f64 {
    let code = format!(
        "S2R R0, SR_TID.X ; w0
        SHF.R.U32.HI R1, RZ, {group:#x}, R0 ; a0
        LOP3.LUT R0, R0, {:#x}, RZ, 0xc0, !PT
        IMAD R1, R1, {stride:#x}, RZ
        IMAD R1, R0, {step:#x}, R1
        MOV R4, 0x1
        IMAD.WIDE R2, R1, R4, c[0x0][0x160]
        {access}
        EXIT",
        (1 << group) - 1
    );
    finish(launch("h100", &code, 1, 32), Plan::Exact).outcome().counters.memory.l1_cycles
}

#[test]
fn wide_shared_loads_go_faster_only_where_lanes_come_in_pairs() {
    for (width, lanes, measured) in [
        ("64", (5, 0, 0), 1.0),
        ("64", (5, 0, 8), 2.0),
        ("128", (5, 0, 0), 2.0),
        ("128", (4, 64, 0), 2.0),
        ("128", (3, 16, 0), 2.0),
        ("128", (4, 0, 16), 4.0),
        ("128", (3, 0, 16), 4.0),
        ("128", (5, 0, 16), 4.0),
    ] {
        assert_eq!(passes(&format!("LDS.{width} R8, [R1]"), lanes), measured, "{width} bits, {lanes:?}");
    }
}

#[test]
fn loads_that_hit_in_l1_are_bound_by_its_banks_of_tags_and_of_data() {
    for (group, floats, measured) in [
        (0, 8, 8.01),
        (0, 32, 32.07),
        (0, 33, 8.64),
        (0, 100, 13.4),
        (0, 257, 8.01),
        (0, 360, 12.75),
        (3, 40, 1.63),
        (3, 264, 1.05),
    ] {
        // The measurement went round these 16 offsets.
        let load = |round: u32| format!("LDG.E R8, [R2+{:#x}]\n", round % 8 * 128 + round / 8 * 4096);
        let each = passes((0..16).map(load).collect::<String>().trim(), (group, 4 * floats, 4)) / 16.0;
        assert!((each / measured - 1.0).abs() < 0.05, "a stride of {floats} floats takes {each}, not {measured}");
    }
}
