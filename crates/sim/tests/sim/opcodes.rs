//! Forms that nvcc makes and our compiler does not, so that only a listing has them.

use warpscope_sim::{Plan, Run};

use crate::{finish, launch};

#[test]
fn extremes_of_three_and_clamps() {
    for (instruction, expected) in [
        ("VIMNMX3 R4, R5, R6, R7, PT", -3.0),
        ("VIMNMX3 R4, R5, R6, R7, !PT", 9.0),
        ("VIMNMX3.U32 R4, R5, R6, R7, PT", 5.0),
        ("VIMNMX.RELU R4, R6, 0xff, PT", 0.0),
        ("VIMNMX.RELU R4, R7, 0x7, PT", 7.0),
    ] {
        let code = format!(
            "MOV R2, c[0x0][0x160]\nMOV R3, c[0x0][0x164]\nMOV R5, 0x5\nMOV R6, -0x3\nMOV R7, 0x9
            {instruction}\nI2F R4, R4\nSTG.E [R2], R4\nEXIT"
        );
        assert_eq!(
            finish(launch("h100", &code, 1, 1), Plan::Exact).contents("x", 0, 1),
            Ok(vec![expected]),
            "{instruction}"
        );
    }
}

#[test]
fn a_call_through_a_register_is_refused_only_when_it_is_reached() {
    let run = |code| Run::new(launch("h100", code, 1, 32), Plan::Exact).unwrap().advance(100);
    assert!(run("EXIT\nCALL.ABS.NOINC R2").is_ok());
    assert!(run("CALL.ABS.NOINC R2\nEXIT").unwrap_err().message.contains("linker"));
}
