//! The layouts of `ncu` and `nvprof`, with the verdict before and the notes after.

use textwrap::{Options, fill, indent};
use warpscope_model::{Advice, AdviceKind, Report, Section, SectionId, sort_by_rank};

use super::Align::{Left, Right};
use super::table;
use crate::state_label;

const WIDTH: usize = 120;
const HOTTEST_LINES: usize = 8;

pub fn text(report: &Report) -> String {
    let sections = report.sections.iter().map(|section| indent(&self::section(report, section), "    "));
    framed(report, &sections.collect::<Vec<_>>().join("\n"))
}

pub fn nvprof(report: &Report) -> String {
    let rows = report
        .nvprof
        .iter()
        .map(|metric| [metric.name.clone(), metric.label.clone(), format!("{}{}", metric.shown, metric.shown_unit)]);
    let metrics = table([("Metric Name", Left), ("Metric Description", Left), ("Value", Right)], rows);
    framed(report, &indent(&metrics, "    "))
}

fn framed(report: &Report, body: &str) -> String {
    let (setup, verdict) = (&report.setup, &report.verdict);
    let gpu = &setup.gpu;
    let kind = if gpu.changes.is_empty() { "simulated" } else { "hypothetical" };
    let mut text = report.printed.clone();
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text +=
        &format!("  {} {}x{}, {} ({kind}), CC {}\n\n", setup.kernel, setup.grid, setup.block, gpu.name, gpu.capability);
    text += &paragraph("    ", &format!("{} {}", verdict.headline, verdict.detail));
    text += &format!("\n{body}\n");
    text.extend(report.notes.iter().map(|note| paragraph("    NOTE  ", &note.text)));
    text
}

fn section(report: &Report, section: &Section) -> String {
    let rows = section.rows().map(|metric| [metric.label.clone(), metric.shown_unit.clone(), metric.shown.clone()]);
    let metrics = table([("Metric Name", Left), ("Metric Unit", Right), ("Metric Value", Right)], rows);
    let chart = match section.id {
        SectionId::SchedulerStats => Some(schedulers(report)),
        SectionId::WarpStateStats => Some(states(report)),
        SectionId::SourceCounters => Some(lines(report)),
        _ => None,
    };
    let advice = report.advice.iter().filter(|advice| advice.section == section.id).map(advice);
    let parts: Vec<_> = [metrics].into_iter().chain(chart).chain(advice).collect();
    format!("Section: {}\n{}", section.title, parts.join("\n"))
}

/// Each scheduler apart, and the SM as their sum.
fn schedulers(report: &Report) -> String {
    let figures = report.schedulers.iter().map(|figures| [figures.active, figures.eligible, figures.issued]);
    let sum = figures.clone().fold([0.0; 3], |sum, each| std::array::from_fn(|at| sum[at] + each[at]));
    let named =
        figures.enumerate().map(|(index, each)| (format!("Scheduler {index}"), each)).chain([("SM".to_owned(), sum)]);
    let rows = named.map(|(name, [active, eligible, issued])| {
        [name, format!("{active:.2}"), format!("{eligible:.2}"), format!("{issued:.2}")]
    });
    let warps = table([("Warps Per SM Cycle", Left), ("Active", Right), ("Eligible", Right), ("Issued", Right)], rows);
    let shown = |name| report.metric(name).map_or("", |metric| &metric.shown);
    let (ipc, peak) = (shown("sm__inst_executed.avg.per_cycle_active"), shown("sm__inst_executed.avg.peak_sustained"));
    format!("{warps}IPC per SM: {ipc} of a peak of {peak}\n")
}

fn states(report: &Report) -> String {
    let rows = report.states.iter().map(|state| {
        let bar = "#".repeat((40.0 * state.share).round() as usize);
        [state.label.clone(), format!("{:.2}", state.cycles_per_issue), share(state.share), bar]
    });
    table([("Warp State", Left), ("Cycles Per Issue", Right), ("Share", Right), ("", Left)], rows)
}

fn lines(report: &Report) -> String {
    let mut lines: Vec<_> = report.lines.iter().collect();
    sort_by_rank(&mut lines, |figures| !figures.cost.share.to_bits());
    let rows = lines.iter().take(HOTTEST_LINES).map(|figures| {
        let state = figures.cost.states.first().map_or("", |&(state, _)| state_label(state));
        [figures.line.to_string(), format!("{:.0}", figures.cost.executed), share(figures.cost.share), state.to_owned()]
    });
    table([("Line", Right), ("Instructions", Right), ("Warp Cycles", Right), ("Largest State", Left)], rows)
}

fn share(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn advice(advice: &Advice) -> String {
    let mark = format!("{}   ", mark(advice.kind));
    match advice.speedup {
        Some(speedup) => {
            let scope = if speedup.local { "Local " } else { "" };
            format!("{mark}Est. {scope}Speedup: {:.2}%\n{}", speedup.percent, paragraph("      ", &advice.text))
        }
        None => paragraph(&mark, &advice.text),
    }
}

pub(super) fn mark(kind: AdviceKind) -> &'static str {
    match kind {
        AdviceKind::Optimize => "OPT",
        AdviceKind::Inform => "INF",
    }
}

fn paragraph(lead: &str, text: &str) -> String {
    let hanging = " ".repeat(lead.len());
    fill(text, Options::new(WIDTH - 4).initial_indent(lead).subsequent_indent(&hanging)) + "\n"
}
