//! How many blocks fit on an SM and what limits them. It is also a calculator, whose numbers change no run.

use warpscope_charts::{Chart, Colour, OccupancyCurve, Resource, slide, svg};
use warpscope_gpu::{Card, Limit, Occupancy, Usage};
use warpscope_model::Report;
use warpscope_report::words::{self, amount, count, list, percent};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Shown;
use crate::page::Page;
use crate::ui;

#[component]
pub(super) fn View(Shown { page, run }: &Shown) -> Html {
    let setup = &run.report.setup;
    let launched = Usage {
        threads: setup.block.count() as u32,
        registers_per_thread: setup.registers,
        shared_bytes: setup.static_shared_bytes + setup.dynamic_shared_bytes,
    };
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
    let calculator = html! {
        <>
            <p class="aside">{ "The dots are this launch. Type other numbers to see what would fit; the run stays as it is." }</p>
            <div class="curves">{ for Resource::ALL.map(|resource| curve(page, &card, usage, resource, &set_usage)) }</div>
        </>
    };
    html! {
        <>
            <p class="lead">{ summary(&card, &occupancy) }{ " " }{ achieved(&run.report).filter(|_| usage == launched) }</p>
            { ui::card("Blocks that each resource allows", Html::default(), limits(page, &card, usage, &occupancy)) }
            { ui::card("Calculator", back, calculator) }
        </>
    }
}

fn summary(card: &Card, occupancy: &Occupancy) -> Html {
    let (warps, slots) = (occupancy.warps_per_sm(), card.warp_slots());
    let help = "The share of an SM's warp slots that this kernel can fill. More helps only until latency is hidden.";
    html! {
        <>
            { ui::term("Theoretical occupancy", help) }{ " is " }<b>{ percent(f64::from(warps) / f64::from(slots)) }</b>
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
    Some(html!(<>{ ui::metric_term("Achieved", metric) }{ " is " }<b>{ percent(metric.value / 100.0) }</b>{ "." }</>))
}

fn limits(page: &Page, card: &Card, usage: Usage, occupancy: &Occupancy) -> Html {
    let number = |n: u32| count(n.into());
    let warps = amount(occupancy.warps_per_block.into(), "warp");
    let registers = format!(
        "{} a thread, rounded up to {} a warp; each scheduler has {}",
        usage.registers_per_thread,
        number(occupancy.registers_per_warp),
        number(card.registers() / card.schedulers())
    );
    let shared = format!(
        "{} bytes and the driver's {}, rounded up to {}; an SM has {} KB",
        number(usage.shared_bytes),
        number(card.shared_reserved()),
        number(occupancy.shared_per_block),
        card.shared_kb()
    );
    let rows = [
        (Limit::Warps, Some(occupancy.limit_warps), format!("{warps} a block; an SM holds {}", card.warp_slots())),
        (Limit::Registers, Some(occupancy.limit_registers), registers),
        (Limit::Shared, occupancy.limit_shared, shared),
        (Limit::Blocks, Some(occupancy.limit_blocks), "However small the blocks are".to_owned()),
    ];
    let row = |(limit, blocks, working): (Limit, Option<u32>, String)| {
        let is_limiter = occupancy.limiters().any(|limiter| limiter == limit);
        let length = 100.0 * blocks.map_or(1.0, |n| f64::from(n) / f64::from(card.block_slots())).min(1.0);
        let colour = page.css(if is_limiter { Colour::Active } else { Colour::Capacity });
        html! {
            <tr>
                <th scope="row" class="capital">{ words::limit(limit) }{ " " }if is_limiter { <span class="badge">{ "limit" }</span> }</th>
                <td class="aside">{ working }</td>
                <td class="cost"><span class="track"><span class="bar" style={format!("width:{length:.1}%;background:{colour}")} /></span></td>
                <td class="number value">{ blocks.map_or("any".to_owned(), number) }</td>
            </tr>
        }
    };
    let head =
        ["Resource".into(), "What a block takes".into(), html!(<span class="unseen">{ "Bar" }</span>), "Blocks".into()];
    html!(<table class="plain limits">{ ui::table_head(head, 3) }<tbody>{ for rows.map(row) }</tbody></table>)
}

fn curve(page: &Page, card: &Card, mut usage: Usage, resource: Resource, set_usage: &Callback<Usage>) -> Html {
    let chart = OccupancyCurve { card, usage, resource };
    let steps = chart.steps().into_iter().map(|(most, warps)| format!("{warps} up to {most}"));
    let summary = format!("{}. Warps per SM: {}.", chart.title(), list(steps));
    let (drawn, saved, theme) = (card.clone(), card.clone(), page.theme());
    let draw = move |size| svg(&OccupancyCurve { card: &drawn, usage, resource }, size, theme);
    let save = move |caption: &str, theme| slide(&OccupancyCurve { card: &saved, usage, resource }, caption, theme);
    let set_usage = set_usage.clone();
    let oninput = move |event: InputEvent| {
        let mut usage = usage;
        if let Ok(amount) = event.target_unchecked_into::<HtmlInputElement>().value().parse() {
            *resource.of(&mut usage) = amount;
            set_usage.emit(usage);
        }
    };
    let file_name = ["occupancy-by-threads", "occupancy-by-registers", "occupancy-by-shared-memory"][resource as usize];
    html! {
        <div>
            <div class="heading">
                <label class="control">
                    <span>{ resource.label() }</span>
                    <input type="number" min="0" value={resource.of(&mut usage).to_string()} {oninput} />
                </label>
                { ui::save_buttons(page, file_name, save) }
            </div>
            <ui::Drawing {summary} height=180 {draw} />
        </div>
    }
}
