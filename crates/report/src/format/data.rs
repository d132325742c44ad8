//! JSON and CSV. Scripts depend on these names, so they are spelled out here and not derived from the model's types.

use serde_json::{Map, Value, json};
use warpscope_model::{Cost, Diagnostic, Failure, Metric, Report};

use super::text::mark;
use crate::words::hypothetical;

pub fn json(report: &Report) -> String {
    let (setup, coverage, verdict) = (&report.setup, &report.coverage, &report.verdict);
    let mut object = json!({
        "model_version": report.model_version,
        "kernel": setup.kernel,
        "kernels": report.kernels,
        "gpu": {"id": setup.gpu.id, "name": setup.gpu.name, "changes": setup.gpu.changes},
        "grid": setup.grid.to_array(),
        "block": setup.block.to_array(),
        "arguments": array(&setup.inputs, |input| json!({
            "name": input.name, "type": input.c_type, "kind": input.kind, "pinned": input.pinned,
            "value": input.value, "value_origin": input.value_origin,
            "length": input.length, "length_origin": input.length_origin,
        })),
        "blocks": coverage.blocks,
        "timed_blocks": coverage.timed_blocks,
        "verdict": {"bound": verdict.bound, "headline": verdict.headline, "detail": verdict.detail, "line": verdict.line},
        "metrics": values(report.sections.iter().flat_map(|section| &section.metrics)),
        "nvprof": values(&report.nvprof),
        "schedulers": array(&report.schedulers, |each| json!({
            "occupied": each.occupied, "active": each.active, "eligible": each.eligible, "issued": each.issued,
        })),
        "eligible_histogram": report.eligible_histogram,
        "lines": array(&report.lines, |figures| with_cost(json!({"line": figures.line}), &figures.cost)),
        "instructions": array(&report.instructions, |figures| {
            let listed = &figures.listed;
            let line = listed.span.map(|span| span.line);
            with_cost(json!({"address": listed.address, "text": listed.text, "line": line}), &figures.cost)
        }),
        "advice": array(&report.advice, |advice| json!({
            "rule": advice.rule, "kind": advice.kind, "title": advice.title, "text": advice.text, "line": advice.line,
            "speedup_percent": advice.speedup.map(|speedup| speedup.percent),
            "speedup_is_local": advice.speedup.map(|speedup| speedup.local),
        })),
        "notes": array(&report.notes, |note| json!(note.text)),
        "printed": report.printed,
        "diagnostics": array(&report.diagnostics, diagnostic),
    });
    if let Some(buffers) = &report.buffers {
        let summaries = buffers.iter().map(|(name, buffer)| {
            let summary =
                json!({"first": buffer.first, "sum": buffer.sum, "norm": buffer.norm, "checksum": buffer.checksum});
            (name.clone(), summary)
        });
        object["buffers"] = summaries.collect::<Map<_, _>>().into();
    }
    format!("{object:#}\n")
}

pub fn json_failure(failure: &Failure) -> String {
    format!("{:#}\n", json!({"kernels": failure.kernels, "diagnostics": array(&failure.diagnostics, diagnostic)}))
}

fn array<T>(items: &[T], value: impl Fn(&T) -> Value) -> Value {
    items.iter().map(value).collect()
}

fn values<'a>(metrics: impl IntoIterator<Item = &'a Metric>) -> Map<String, Value> {
    metrics.into_iter().map(|metric| (metric.name.clone(), metric.value.into())).collect()
}

fn with_cost(mut object: Value, cost: &Cost) -> Value {
    object["executed"] = cost.executed.into();
    object["share"] = cost.share.into();
    object["caused"] = cost.caused.into();
    object["states"] = cost.states.iter().map(|(state, share)| (state.name(), *share)).collect();
    object
}

fn diagnostic(diagnostic: &Diagnostic) -> Value {
    let line = diagnostic.span.map(|span| span.line);
    json!({"severity": diagnostic.severity, "message": diagnostic.message, "line": line, "help": diagnostic.help})
}

/// The columns of `ncu --csv`, with a line for each table row and each piece of advice.
pub fn csv(report: &Report) -> String {
    const HEADER: &str = "ID,Process ID,Process Name,Host Name,Kernel Name,Context,Stream,Block Size,Grid Size,Device,CC,\
        Section Name,Metric Name,Metric Unit,Metric Value,Rule Name,Rule Type,Rule Description,Estimated Speedup Type,\
        Estimated Speedup";
    let setup = &report.setup;
    let (block, grid, capability) = (setup.block.to_string(), setup.grid.to_string(), setup.gpu.capability.to_string());
    let device = format!("{}{}", hypothetical(&setup.gpu), setup.gpu.id);
    let launch = ["0", "0", "warpscope", "", &setup.kernel, "1", "0", &block, &grid, &device, &capability];
    let line = |fields: [&str; 9]| csv_line(launch.into_iter().chain(fields));
    let mut text = csv_line(HEADER.split(','));
    for section in &report.sections {
        text.extend(
            section
                .rows()
                .map(|row| line([&section.title, &row.label, &row.shown_unit, &row.shown, "", "", "", "", ""])),
        );
        for advice in report.advice.iter().filter(|advice| advice.section == section.id) {
            let scope = advice.speedup.map_or("", |speedup| if speedup.local { "local" } else { "global" });
            let percent = advice.speedup.map(|speedup| format!("{:.2}", speedup.percent)).unwrap_or_default();
            text +=
                &line([section.id.into(), "", "", "", &advice.rule, mark(advice.kind), &advice.text, scope, &percent]);
        }
    }
    text
}

/// One line with every field quoted. Text that a spreadsheet would run as a formula gets a leading apostrophe.
pub fn csv_line(fields: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let inert = |field: &str| {
        let is_formula = field.starts_with(['=', '+', '-', '@', '\t', '\r']) && field.parse::<f64>().is_err();
        format!("{}{field}", if is_formula { "'" } else { "" })
    };
    let mut writer = ::csv::WriterBuilder::new().quote_style(::csv::QuoteStyle::Always).from_writer(Vec::new());
    writer.write_record(fields.into_iter().map(|field| inert(field.as_ref()))).expect("memory takes any record");
    String::from_utf8_lossy(&writer.into_inner().expect("memory needs no flush")).into_owned()
}

#[test]
fn formulas_stay_text() {
    assert_eq!(csv_line(["=1+1", "-2.5", "a \"b\""]), "\"'=1+1\",\"-2.5\",\"a \"\"b\"\"\"\n");
}
