//! Where the code changes its shape. Each figure is what nvcc 13.0 does for sm_90 with the same source.

use warpscope_isa::Opcode;

use crate::support::compiled;

fn opcodes(body: &str) -> Vec<Opcode> {
    let source = format!(
        "__global__ void k(float* x, int n) {{
            __shared__ float s[4096];
            int t = threadIdx.x;
            float *p = x + t, v = p[0], w = p[32];
            s[t] = w;
            {body}
            p[0] = v + s[t + 1];
        }}"
    );
    compiled(&source).program.unwrap().instructions.iter().map(|instruction| instruction.opcode).collect()
}

fn multiply_adds(count: usize, start: &str) -> String {
    format!("{}{start}{}", "fmaf(".repeat(count), ", w, w)".repeat(count))
}

#[test]
fn an_arm_is_guarded_up_to_a_length_that_depends_on_its_branch_and_its_loads() {
    let longest = |condition: &str, start: &str, others: usize| {
        let body = |length: usize| format!("if ({condition}) s[t + 64] = {};", multiply_adds(length - others, start));
        (3..30).take_while(|&length| !opcodes(&body(length)).contains(&Opcode::BRA)).last()
    };
    assert_eq!(
        [longest("t < n", "v", 1), longest("n > 5", "v", 1), longest("t < n", "p[64]", 2)],
        [8, 6, 20].map(Some)
    );
}

#[test]
fn a_guarded_arm_ends_before_the_next_barrier() {
    let code =
        opcodes("__syncthreads(); v = 0; if (t < n) v = s[t + 1] * 3 + s[t + 2] * 5; __syncthreads(); s[t] = v;");
    let last = |opcode| code.iter().rposition(|&other| other == opcode).unwrap();
    assert!(last(Opcode::FFMA) < last(Opcode::BAR), "{code:?}");
}
