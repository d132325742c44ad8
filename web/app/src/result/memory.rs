//! Memory: the traffic at each level, and how each access falls on sectors or banks.

use warpscope_charts::{AccessChart, Chart, Colour, slide, svg};
use warpscope_model::{AccessSample, InstructionFigures, Report, sort_by_rank};
use warpscope_report::words::{amount, count, figure, percent};
use warpscope_state::{Look, Run};
use yew::prelude::*;

use crate::page::Page;
use crate::ui::{self, SaveMenu, Table};

const SECTOR: f64 = 32.0;
const MOST_ACCESSES: usize = 40;

pub fn view(page: &Page, run: &Run) -> Html {
    html! {
        <>
            { ui::table_card(page, "Traffic at each level", levels(page, run)) }
            if page.access().is_some() {
                { access(page) }
                { ui::table_card(page, "Every access", accesses(page)) }
            }
        </>
    }
}

fn bytes(bytes: f64) -> String {
    let steps = (1..5).take_while(|&step| bytes >= 1000_f64.powi(step)).count();
    format!("{} {}", figure(bytes / 1000_f64.powi(steps as i32)), ["B", "KB", "MB", "GB", "TB"][steps])
}

/// The sum of some metrics.
fn total(report: &Report, names: &[&str]) -> f64 {
    names.iter().filter_map(|name| report.value(name)).sum()
}

fn levels(page: &Page, run: &Run) -> Html {
    let (report, Ok(card)) = (&run.report, run.scenario.card()) else { return Html::default() };
    let sum = |names: &[&str]| total(report, names);
    let (ns, share) = (sum(&["duration"]), |name| report.value(name).map(|percent| percent / 100.0));
    let pcie = sum(&["pcie__bytes.sum"]);
    let passes = sum(&[
        "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
        "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
    ]);
    let peak = |gbps: f64| format!("Its peak is {}/s.", bytes(gbps * 1e9));
    let rows = [
        (
            "L1 and shared",
            "Global loads and stores in sectors of 32 bytes, and 128 bytes for each pass through the banks of shared memory. Its use is over the cycles in which an SM is active.".to_owned(),
            SECTOR * sum(&["load_sectors", "store_sectors"]) + 128.0 * passes,
            share("l1tex__t_sector_hit_rate.pct"),
            share("l1tex__throughput.avg.pct_of_peak_sustained_active"),
        ),
        (
            "L2",
            format!("What the SMs ask of the cache that they all share. {}", peak(card.l2_gbps())),
            SECTOR * sum(&["lts__t_sectors.sum"]),
            share("lts__t_sector_hit_rate.pct"),
            share("lts__throughput.avg.pct_of_peak_sustained_elapsed"),
        ),
        (
            "DRAM",
            format!("What L2 fetches, and writes back during the launch. {}", peak(card.dram_gbps())),
            sum(&["dram__bytes_read.sum", "dram__bytes_write.sum"]),
            None,
            share("dram_throughput"),
        ),
        ("Host, over PCIe", format!("Pinned memory. {}", peak(card.pcie_gbps())), pcie, None, Some(pcie / ns / card.pcie_gbps())),
    ];
    let mut table = Table::default().column("Level", "").numbers(["Traffic", "Rate", "Hits"]);
    table = table.column(html!(<span class="unseen">{ "Bar" }</span>), "cost").column("Of its peak", "number value");
    for (name, help, traffic, hits, used) in rows.into_iter().take(if pcie > 0.0 { 4 } else { 3 }) {
        table.row(vec![
            ui::term(name, &help),
            bytes(traffic).into(),
            format!("{}/s", bytes(traffic / ns * 1e9)).into(),
            hits.map(percent).unwrap_or_default().into(),
            ui::meter(used.unwrap_or(0.0), page.css(Colour::Active)),
            used.map(percent).unwrap_or_default().into(),
        ]);
    }
    table.view("Levels")
}

fn accesses(page: &Page) -> Html {
    let (chosen, mut all) = (page.access(), page.accesses().collect::<Vec<_>>());
    let left_out = all.len().saturating_sub(MOST_ACCESSES);
    sort_by_rank(&mut all, |(index, each)| if Some(*index) == chosen { 0 } else { !(each.cost.transactions as u64) });
    all.truncate(MOST_ACCESSES);
    sort_by_rank(&mut all, |&(index, _)| index.into());
    let each = ui::term(
        "Each takes",
        "Sectors of a global or local access, or passes through the banks for a shared one, averaged over all its executions.",
    );
    let mut table = Table::default().column("Instruction", "sass").column("Line", "").numbers(["Executed"]);
    table = table
        .column(each, "number value")
        .numbers([ui::term("Ideal", "The fewest that could have moved the same bytes.")]);
    for (index, InstructionFigures { listed, cost }) in all {
        let times = |total: f64| Html::from(figure(total / cost.executed));
        let is_wasteful = cost.transactions > 1.25 * cost.ideal_transactions;
        let cells = vec![
            ui::link(&listed.text, page.looks(Look::Instruction(index))),
            listed.span.map(|span| ui::line_link(page, span.line)).unwrap_or_default(),
            count(cost.executed).into(),
            html!(<>if is_wasteful { <span class="badge warn">{ "wasteful" }</span>{ " " } }{ times(cost.transactions) }</>),
            times(cost.ideal_transactions),
        ];
        table.marked_row(if Some(index) == chosen { "chosen" } else { "" }, cells);
    }
    let rest = format!("The listing has {} that move less.", amount(left_out as f64, "more instruction"));
    html!(<>{ table.view("Accesses") }if left_out > 0 { { ui::aside(&rest) } }</>)
}

fn access(page: &Page) -> Option<Html> {
    let (sample, theme) = (page.answers.access()?, page.theme());
    let (chart, listed) = (AccessChart(sample), &page.instruction(sample.instruction)?.listed);
    let drawn = sample.clone();
    let draw = move |size| svg(&AccessChart(&drawn), size, theme);
    let save = SaveMenu::new(page, "access")
        .chart(|page, caption, theme| Some(slide(&AccessChart(page.answers.access()?), caption, theme)));
    let array = sample.lanes.iter().find_map(|lane| Some(format!(" of `{}`", lane.element.as_ref()?.0)));
    let subject = format!(
        "`{}`{}, by warp {} of block {}. ",
        listed.opcode,
        array.unwrap_or_default(),
        sample.warp,
        sample.block
    );
    let body = html! {
        <>
            <p class="access">
                if let Some(span) = listed.span { { ui::line_link(page, span.line) }{ ": " } }
                { ui::prose(&subject) }{ chart.summary() }
            </p>
            <ui::Drawing summary={chart.summary()} height={chart.least_height()} {draw} />
            { ui::legend(page, chart.legend()) }
            { ui::table_disclosure(page, "Lanes", lanes.into()) }
        </>
    };
    Some(ui::card(&chart.title(), save.view(), body))
}

fn lanes(page: Page) -> Table {
    let Some(sample @ AccessSample { lanes, .. }) = page.answers.access() else { return Table::default() };
    let chart = AccessChart(sample);
    let place = if chart.is_banked() { "Bank" } else { "Sector" };
    let mut table = Table::default().column("Lane", "").column("Element", "sass").numbers(["Address", place]);
    for lane in lanes {
        let element = lane.element.as_ref().map(|(name, index)| format!("{name}[{index}]")).unwrap_or_default();
        let cells = [lane.lane.to_string(), element, format!("{:#x}", lane.address), chart.place(lane).to_string()];
        table.row(cells.map(Html::from).to_vec());
    }
    table
}
