use std::fs;

use warpscope_gpu::Card;
use warpscope_isa::{Control, Function, Program, is_listing, read_listing, set_control, verify_control};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/hardware/h100/sass");

fn recorded(name: &str) -> String {
    fs::read_to_string(format!("{FOLDER}/{name}.sass")).unwrap()
}

fn read(text: &str) -> Result<Program, String> {
    let mut functions = read_listing(text, &Card::find("h100").unwrap()).map_err(|error| error.message)?;
    functions.remove(0).program.map_err(|error| error.message)
}

#[test]
fn every_recorded_instruction_prints_as_it_was_read() {
    let mut compared = 0;
    for file in fs::read_dir(FOLDER).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(is_listing(&text));
        for instruction in read(&text).unwrap().instructions {
            let written = &text[instruction.span.start as usize..instruction.span.end as usize];
            let words = |text: &str| -> Vec<String> {
                let number = |word: &str| word.parse::<f64>().map_or(word.to_owned(), |value| value.to_string());
                text.split([' ', ',']).filter(|word| !word.is_empty()).map(number).collect()
            };
            if !written.contains("CALL.ABS") {
                assert_eq!(words(&instruction.to_string()), words(written));
                compared += 1;
            }
        }
    }
    assert!(compared > 30_000);
}

#[test]
fn reads_name_parameters_and_control_bits() {
    let program = read(&recorded("saxpy")).unwrap();
    assert_eq!(program.name, "saxpy");
    let offsets: Vec<_> = program.parameters.unwrap().iter().map(|parameter| parameter.offset).collect();
    assert_eq!(offsets, [0, 4, 8, 16]);
    assert_eq!(program.instructions[13].control, Control { stall: 1, write_scoreboard: Some(2), ..Control::default() });
    assert!(!program.debug && read(&recorded("saxpy-G")).unwrap().debug);
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let clean = recorded("saxpy");
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let texts =
        |text| read(text).unwrap().listing().into_iter().map(|line| (line.text, line.control)).collect::<Vec<_>>();
    assert_eq!(texts(&saved), texts(&clean));
}

#[test]
fn refusals_name_their_cause() {
    let saxpy = recorded("saxpy");
    assert_eq!(read(&saxpy.replace("FFMA", "HMMA")).unwrap_err(), "the opcode `HMMA` is not supported");
    assert!(read(&saxpy.replace("90", "120")).unwrap_err().contains("sm_120"));
    assert!(!is_listing("#define MOV 1\nint main() { return 0; }"));
}

fn all_recorded() -> impl Iterator<Item = (String, Program)> {
    fs::read_dir(FOLDER).unwrap().map(|file| file.unwrap().path()).map(|path| {
        (path.file_stem().unwrap().to_string_lossy().into_owned(), read(&fs::read_to_string(&path).unwrap()).unwrap())
    })
}

#[test]
fn the_verifier_accepts_nvccs_control_bits_and_ours() {
    let (card, mut faults) = (Card::find("h100").unwrap(), Vec::new());
    for (name, mut program) in all_recorded() {
        faults
            .extend(verify_control(&program.instructions, &card).err().map(|fault| format!("nvcc's {name}: {fault}")));
        set_control(&mut program.instructions, &card);
        faults.extend(verify_control(&program.instructions, &card).err().map(|fault| format!("our {name}: {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_verifier_finds_a_short_stall_and_a_missing_wait() {
    let (card, saxpy) = (Card::find("h100").unwrap(), read(&recorded("saxpy")).unwrap().instructions);
    let spoiled = |at: usize, spoil: fn(&mut Control)| {
        let mut instructions = saxpy.clone();
        spoil(&mut instructions[at].control);
        verify_control(&instructions, &card).unwrap_err()
    };
    assert!(spoiled(6, |control| control.stall = 12).starts_with("`@P0 EXIT` at 0x70 does not wait for `ISETP"));
    assert!(
        spoiled(16, |control| control.wait_mask = 0)
            .starts_with("`FFMA R7, R2, UR6, R7` at 0x100 does not wait for `LDG")
    );
}

fn kernels(text: &str) -> Vec<Function> {
    read_listing(text, &Card::find("v100").unwrap()).unwrap()
}

#[test]
fn every_tool_gives_the_same_kernels() {
    let encoded = kernels(include_str!("cuobjdump.sass"));
    assert_eq!(encoded.iter().map(|kernel| &*kernel.name).collect::<Vec<_>>(), ["fill", "scale"]);
    for text in [include_str!("nvdisasm.sass"), include_str!("explorer.sass")] {
        assert!(is_listing(text) && kernels(text).len() == encoded.len());
        for (bare, encoded) in kernels(text).into_iter().zip(encoded.clone()) {
            let (bare, encoded) = (bare.program.unwrap(), encoded.program.unwrap());
            let texts = |program: &Program| {
                program.listing().into_iter().map(|line| line.text.replace(".reuse", "")).collect::<Vec<_>>()
            };
            assert_eq!(
                (&bare.name, &bare.parameters, texts(&bare)),
                (&encoded.name, &encoded.parameters, texts(&encoded))
            );
            assert!(bare.inferred_control && !encoded.inferred_control);
            verify_control(&bare.instructions, &Card::find("v100").unwrap()).unwrap();
        }
    }
}

#[test]
fn numbers_that_a_listing_lacks_are_warned_of() {
    let warnings: Vec<_> = kernels(include_str!("cuobjdump.sass")).iter().map(Function::warnings).collect();
    assert!(warnings[0][0].message.contains("constant bank 2") && warnings[1].is_empty());
}
