//! The machine code, linked both ways to the lines of the source.

use warpscope_charts::Theme;
use warpscope_model::InstructionFigures;
use warpscope_report::words::{count, percent};
use warpscope_state::{Action, Run, Shared};
use yew::prelude::*;

use crate::page::Page;
use crate::{glue, ui};

/// An unrolled kernel has too many instructions to lay out at each keystroke.
const PAGE_ROWS: usize = 300;

pub fn view(page: &Page) -> Html {
    let Some(run) = page.run.clone() else { return html!(<p class="aside">{ "No kernel has run yet." }</p>) };
    html!(<Listing {run} line={page.view.line} theme={page.theme()} send={page.send.clone()} />)
}

#[derive(PartialEq, Properties)]
struct ListingProps {
    run: Shared<Run>,
    line: Option<u32>,
    theme: Theme,
    send: Callback<Action>,
}

#[component]
fn Listing(props: &ListingProps) -> Html {
    let all = &props.run.report.instructions;
    let (frame, wanted_page) = (use_node_ref(), use_state_eq(|| 0));
    let page = (*wanted_page).min(all.len().saturating_sub(1) / PAGE_ROWS);
    let shown = page * PAGE_ROWS..all.len().min((page + 1) * PAGE_ROWS);
    let is_chosen =
        |figures: &InstructionFigures| figures.listed.span.is_some_and(|span| Some(span.line) == props.line);
    let elsewhere = all.iter().position(is_chosen).filter(|_| !all[shown.clone()].iter().any(is_chosen));
    let turn = ui::setter(&wanted_page);
    {
        let turn = turn.clone();
        use_effect_with(props.line, move |_| elsewhere.into_iter().for_each(|index| turn.emit(index / PAGE_ROWS)));
    }
    use_effect_with((frame.clone(), props.line, page), |(frame, ..)| {
        frame.cast().iter().for_each(|frame| glue::scroll_within(frame, ".chosen"));
    });

    let longest = all.iter().map(|figures| figures.cost.share).fold(f64::MIN_POSITIVE, f64::max);
    let row = |figures: &InstructionFigures| {
        let InstructionFigures { listed, cost } = figures;
        let caused = match cost.caused {
            0.0 => String::new(),
            share => format!("\nWaiting for its result takes {} of all warp cycles.", percent(share)),
        };
        let help = format!(
            "At `{:#06x}`, executed {} times.\n{}{caused}",
            listed.address,
            count(cost.executed),
            listed.control
        );
        html! {
            <tr class={classes!(is_chosen(figures).then_some("chosen"), (cost.executed == 0.0).then_some("unused"))}>
                <td>
                    if let Some(line) = listed.span.map(|span| span.line) {
                        <button class="link" aria-label={format!("Line {line}")} onclick={props.send.reform(move |_| Action::RevealLine(line))}>
                            { line }
                        </button>
                    }
                </td>
                <td class="sass">{ ui::term(&listed.text, &help) }</td>
                <td class="cost">{ ui::state_bar(cost, longest, props.theme) }</td>
                <td class="number">{ (cost.share >= 0.005).then(|| format!("{:.0}%", 100.0 * cost.share)) }</td>
            </tr>
        }
    };
    let states = ui::term(
        "States",
        "What warps were doing while this was their next instruction. A wait is charged to the instruction that waits, not to the one that it waits for.",
    );
    let head = ["Line".into(), "Instruction".into(), states, ui::term("Share", "Of all the cycles of all warps.")];
    html! {
        <div ref={frame} class="listing">
            <table>{ ui::table_head(head, 3) }<tbody>{ for all[shown.clone()].iter().map(row) }</tbody></table>
            if all.len() > PAGE_ROWS {
                <div class="pager">
                    <button disabled={page == 0} onclick={turn.reform(move |_| page.saturating_sub(1))}>{ "Earlier" }</button>
                    { format!("{} to {} of {}", shown.start + 1, shown.end, all.len()) }
                    <button disabled={shown.end == all.len()} onclick={turn.reform(move |_| page + 1)}>{ "Later" }</button>
                </div>
            }
        </div>
    }
}
