//! Binding arguments to a listing, which has no names.

use warpscope::{Origin, Scenario};

use crate::{buffer, recorded, refused, report, with};

fn saxpy(settings: &[&str]) -> Scenario {
    with(with(recorded("sass/saxpy.sass"), &["grid 1", "block 4"]), settings)
}

#[test]
fn arguments_bind_in_order_with_or_without_types() {
    let expected = (vec![1.0, 3.0, 5.0, 7.0], 16.0);
    assert_eq!(buffer(&saxpy(&["arg n=4", "arg a=2", "arg x[n]=i", "arg y[n]=1"]), "y"), expected);
    assert_eq!(
        buffer(&saxpy(&["arg int n=4", "arg float a=2", "arg float x[4]=i", "arg float2 y[2]=1"]), "y"),
        expected
    );
    assert_eq!(buffer(&saxpy(&["arg p3[4]=1", "arg p2[4]=i", "arg n=4", "arg a=2"]), "p3"), expected);
}

#[test]
fn what_is_left_out_is_guessed_and_said_to_be() {
    let report = report(&saxpy(&["arg p1=2"]));
    let origins: Vec<_> = report.setup.inputs.iter().map(|input| input.value_origin).collect();
    assert_eq!(origins, [Origin::Guessed, Origin::Given, Origin::Guessed, Origin::Guessed]);
    assert_eq!(report.value("smsp__sass_data_bytes_mem_global_op_st.sum"), Some(16.0));
    assert!(report.notes.iter().any(|note| note.text.contains("No length is known for `p2` and `p3`")));
}

#[test]
fn a_nameless_listing_needs_types() {
    let mut scenario = saxpy(&["arg n=4"]);
    scenario.source = scenario.source.replace("_Z5saxpyifPKfPf", "saxpy");
    refused(&scenario, "does not tell the type of `n`");
    let typed = with(scenario, &["arg int n=4", "arg float a=3", "arg float x[4]=2", "arg float y[4]=0"]);
    assert_eq!(buffer(&typed, "y").1, 24.0);
}

#[test]
fn a_surplus_argument_or_a_missing_kernel_is_refused() {
    refused(&saxpy(&["arg n=4", "arg a=2", "arg x[4]", "arg y[4]", "arg z=1"]), "`z` is one too many");
    assert!(refused(&saxpy(&["kernel daxpy"]), "no kernel `daxpy`").help.unwrap().contains("saxpy"));
}

#[test]
fn a_listing_without_encodings_says_so() {
    let encoded = saxpy(&[]);
    let bare = encoded.source.lines().map(|line| line.split("/* 0x").next().unwrap()).collect::<Vec<_>>().join("\n");
    let says_so = |scenario: &Scenario| report(scenario).notes.iter().any(|note| note.text.contains("no encodings"));
    assert!(!says_so(&encoded) && says_so(&Scenario { source: bare, ..encoded }));
}

#[test]
fn a_pointer_to_pointers_is_known_by_the_symbol() {
    let code = "_Z4markPPi:
        LDC.64 R2, c[0x0][0x210]
        LDG.E.64 R4, [R2.64+0x8]
        MOV R0, 0x7
        STG.E [R4.64], R0
        EXIT";
    let scenario = with(Scenario::new(code), &["grid 1", "block 1", "arg p0=2*i", "arg p0.rows[4]=0"]);
    assert_eq!(buffer(&scenario, "p0.rows").0, [0.0, 0.0, 7.0, 0.0]);
}
