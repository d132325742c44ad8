//! How many blocks fit on an SM and what limits them. It is also a calculator, whose numbers change no run.

use warpscope_charts::{Chart, Colour, OccupancyCurve, Resource, slide, svg, usage};
use warpscope_gpu::{Card, Limit, MAX_BLOCK_THREADS, MAX_THREAD_REGISTERS, Occupancy, Usage, WARP_SIZE};
use warpscope_model::Report;
use warpscope_report::words::{self, amount, count, list, percent};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Shown;
use crate::page::Page;
use crate::ui::{self, SaveMenu, Table};

#[component]
pub(super) fn View(Shown { page, run }: &Shown) -> Html {
    let launched = usage(&run.report.setup);
    // What was typed, and for which launch.
    let typed = use_state_eq(|| None::<(Usage, Usage)>);
    let usage = typed.filter(|(from, _)| *from == launched).map_or(launched, |(_, usage)| usage);
    let set_usage = ui::setter(&typed).reform(move |usage| Some((launched, usage)));
    let Ok(card) = run.scenario.card() else { return Html::default() };
    let occupancy = Occupancy::new(&card, usage);
    let back = html! {
        if usage != launched {
            <button class="link" onclick={set_usage.reform(move |_| launched)}>{ "Back to this launch" }</button>
        }
    };
    let listed = card.clone();
    let calculator = html! {
        <>
            <p class="aside">{ "The dots are this launch. Type other numbers to see what would fit; the run stays as it is." }</p>
            <div class="curves">{ for Resource::ALL.map(|resource| curve(page, &card, usage, resource, &set_usage)) }</div>
            <p>{ best_blocks(&card, usage) }</p>
            { ui::table_disclosure(page, "Occupancy steps", (move |_| steps(&listed, usage)).into()) }
        </>
    };
    html! {
        <>
            <p class="lead">{ summary(&card, &occupancy) }{ " " }{ achieved(&run.report).filter(|_| usage == launched) }</p>
            { ui::table_card(page, "Blocks that each resource allows", limits(page, &card, usage, &occupancy)) }
            { ui::card("Calculator", back, calculator) }
        </>
    }
}

fn summary(card: &Card, occupancy: &Occupancy) -> Html {
    let (warps, slots) = (occupancy.warps_per_sm(), card.warp_slots());
    let help = "The share of an SM's warp slots that this kernel can fill. More helps only until latency is hidden.";
    html! {
        <>
            { ui::term("Theoretical occupancy", help) }{ " is " }<b>{ share(card, warps) }</b>
            { format!(
                ": {warps} of {slots} warps in {}, limited by {}.",
                amount(occupancy.blocks_per_sm.into(), "block"),
                list(occupancy.limiters().map(words::limit)),
            ) }
        </>
    }
}

fn achieved(report: &Report) -> Option<Html> {
    let metric = report.metric("sm__warps_active.avg.pct_of_peak_sustained_active")?;
    let (share, cycles) = (metric.value / 100.0, report.elapsed);
    let over_all = percent(share * cycles.active / (cycles.launch + cycles.idle + cycles.active));
    let rest =
        format!(", averaged over the cycles in which an SM is active; over all elapsed cycles it would be {over_all}.");
    Some(html!(<>{ ui::metric_term("Achieved", metric) }{ " is " }<b>{ percent(share) }</b>{ rest }</>))
}

fn best_blocks(card: &Card, usage: Usage) -> Option<String> {
    let warps = |threads| Occupancy::new(card, Usage { threads, ..usage }).warps_per_sm();
    let sizes = || (WARP_SIZE..=MAX_BLOCK_THREADS).step_by(WARP_SIZE as usize);
    let most = sizes().map(warps).max().filter(|&most| most > 0)?;
    let best = list(sizes().filter(|&threads| warps(threads) == most).map(|threads| threads.to_string()));
    let share = share(card, most);
    Some(format!("With these registers and this shared memory, the top is {share}, in blocks of {best} threads."))
}

/// With its decimals, as in 31.25%.
fn share(card: &Card, warps: u32) -> String {
    format!("{}%", (1e4 * f64::from(warps) / f64::from(card.warp_slots())).round() / 100.0)
}

fn steps(card: &Card, usage: Usage) -> Table {
    let mut table = Table::default().column("Resource", "").numbers(["Up to", "Warps per SM", "Occupancy"]);
    for resource in Resource::ALL {
        for (most, warps) in (OccupancyCurve { card, usage, resource }).steps() {
            table.row(vec![
                resource.label().into(),
                count(most.into()).into(),
                warps.into(),
                share(card, warps).into(),
            ]);
        }
    }
    table
}

fn limits(page: &Page, card: &Card, usage: Usage, occupancy: &Occupancy) -> Html {
    let number = |n: u32| count(n.into());
    let warps = amount(occupancy.warps_per_block.into(), "warp");
    let rounded =
        |from: u32, to: u32| if from == to { String::new() } else { format!(", rounded up to {}", number(to)) };
    let held = card.registers() / card.schedulers() / occupancy.registers_per_warp;
    let registers = format!(
        "{} a thread{}: {} a warp. A scheduler's {} are enough for {}, so an SM's for {}",
        usage.registers_per_thread,
        rounded(usage.registers_per_thread, occupancy.registers_per_warp / WARP_SIZE),
        number(occupancy.registers_per_warp),
        number(card.registers() / card.schedulers()),
        amount(held.into(), "warp"),
        held * card.schedulers(),
    );
    let registers = match occupancy.limit_registers {
        0 => format!(
            "{registers}, but a block may have only {}, and a thread {MAX_THREAD_REGISTERS}",
            number(card.block_registers())
        ),
        _ => registers,
    };
    let shared = format!(
        "{} bytes{}{}. An SM has {} KB",
        number(usage.shared_bytes),
        if card.shared_reserved() > 0 {
            format!(" and the driver's {}", number(card.shared_reserved()))
        } else {
            String::new()
        },
        rounded(usage.shared_bytes.saturating_add(card.shared_reserved()), occupancy.shared_per_block),
        card.shared_kb()
    );
    let rows = [
        (Limit::Warps, Some(occupancy.limit_warps), format!("{warps} a block. An SM holds {}", card.warp_slots())),
        (Limit::Registers, Some(occupancy.limit_registers), registers),
        (Limit::Shared, occupancy.limit_shared, shared),
        (Limit::Blocks, Some(occupancy.limit_blocks), "However small the blocks are".to_owned()),
    ];
    let mut table = Table::default().column("Resource", "capital").column("What a block takes", "aside");
    table = table.column(html!(<span class="unseen">{ "Bar" }</span>), "cost").column("Blocks", "number value");
    for (limit, blocks, working) in rows {
        let is_limiter = occupancy.limiters().any(|limiter| limiter == limit);
        let length = blocks.map_or(1.0, |n| f64::from(n) / f64::from(card.block_slots()));
        table.row(vec![
            html!(<>{ words::limit(limit) }{ " " }if is_limiter { <span class="badge">{ "limit" }</span> }</>),
            working.into(),
            ui::meter(length, page.css(if is_limiter { Colour::Active } else { Colour::Capacity })),
            blocks.map_or("any".to_owned(), number).into(),
        ]);
    }
    html!(<div class="limits">{ table.view("Limits") }</div>)
}

fn curve(page: &Page, card: &Card, mut usage: Usage, resource: Resource, set_usage: &Callback<Usage>) -> Html {
    let chart = OccupancyCurve { card, usage, resource };
    let steps = chart.steps().into_iter().map(|(most, warps)| format!("{warps} up to {most}"));
    let summary = format!("{}. Warps per SM: {}.", chart.title(), list(steps));
    let (drawn, saved, theme) = (card.clone(), card.clone(), page.theme());
    let draw = move |size| svg(&OccupancyCurve { card: &drawn, usage, resource }, size, theme);
    let name = ["occupancy by threads", "occupancy by registers", "occupancy by shared memory"][resource as usize];
    let save = SaveMenu::new(page, name)
        .chart(move |_, caption, theme| Some(slide(&OccupancyCurve { card: &saved, usage, resource }, caption, theme)));
    let set_usage = set_usage.clone();
    let oninput = move |event: InputEvent| {
        let mut usage = usage;
        if let Ok(amount) = event.target_unchecked_into::<HtmlInputElement>().value().parse() {
            *resource.of(&mut usage) = amount;
            set_usage.emit(usage);
        }
    };
    html! {
        <div>
            <div class="heading">
                <label class="control">
                    <span>{ resource.label() }</span>
                    <input type="number" min="0" value={resource.of(&mut usage).to_string()} {oninput} />
                </label>
                { save.view() }
            </div>
            <ui::Drawing {summary} height=180 {draw} />
        </div>
    }
}
