//! The machine code, linked both ways to the lines of the source.

use warpscope_charts::Theme;
use warpscope_isa::Opcode;
use warpscope_model::InstructionFigures;
use warpscope_report::why::control_help;
use warpscope_report::words::{count, percent};
use warpscope_state::{Action, Look, Run, Shared, Tab};
use yew::prelude::*;

use crate::glue;
use crate::page::Page;
use crate::ui::{self, Rows, SaveMenu};

/// An unrolled kernel has too many instructions to lay out at each keystroke.
const PAGE_ROWS: usize = 300;

pub fn view(page: &Page) -> Html {
    let Some(run) = page.run.clone() else { return html!(<p class="aside">{ "No kernel has run yet." }</p>) };
    let next = page.warp().filter(|_| page.view.tab == Tab::Timeline).map(|warp| warp.instruction);
    html!(<Listing {run} line={page.view.line} chosen={page.focus.instruction} {next} theme={page.theme()} send={page.send.clone()} />)
}

pub fn save_menu(page: &Page) -> Option<Html> {
    let run = page.run.clone()?;
    Some(SaveMenu::new(page, "instructions").rows(Callback::from(move |_| rows(&run))).view())
}

/// All of them, with the control bits that the page leaves to tooltips.
fn rows(run: &Run) -> Rows {
    let head = ["Line", "Instruction", "Control", "Runs", "Spent, %", "Caused, %"].map(str::to_owned).to_vec();
    let row = |InstructionFigures { listed, cost }: &InstructionFigures| {
        let line = listed.span.map(|span| span.line.to_string()).unwrap_or_default();
        let [spent, caused] = [cost.share, cost.caused].map(|share| format!("{:.2}", 100.0 * share));
        vec![line, listed.text.clone(), listed.control.clone(), format!("{:.0}", cost.executed), spent, caused]
    };
    [head].into_iter().chain(run.report.instructions.iter().map(row)).collect()
}

#[derive(PartialEq, Properties)]
struct ListingProps {
    run: Shared<Run>,
    line: Option<u32>,
    chosen: Option<u32>,
    /// What the timeline's chosen warp issues next.
    next: Option<u32>,
    theme: Theme,
    send: Callback<Action>,
}

#[component]
fn Listing(props: &ListingProps) -> Html {
    let all = &props.run.report.instructions;
    let (frame, wanted_page) = (use_node_ref(), use_state_eq(|| 0));
    let page = (*wanted_page).min(all.len().saturating_sub(1) / PAGE_ROWS);
    let shown = page * PAGE_ROWS..all.len().min((page + 1) * PAGE_ROWS);
    let is_on_line =
        |figures: &InstructionFigures| figures.listed.span.is_some_and(|span| Some(span.line) == props.line);
    let on_line =
        all[shown.clone()].iter().position(is_on_line).map(|at| at + shown.start).or(all.iter().position(is_on_line));
    let turn = ui::setter(&wanted_page);
    use_following(&frame, props.next.map(|index| index as usize), page, &turn, ".next");
    use_following(
        &frame,
        props.chosen.map(|index| index as usize).or(on_line),
        page,
        &turn,
        if props.chosen.is_some() { ".picked" } else { ".chosen" },
    );

    let longest = all.iter().map(|figures| figures.cost.share).fold(f64::MIN_POSITIVE, f64::max);
    let row = |(index, figures): (u32, &InstructionFigures)| {
        let InstructionFigures { listed, cost } = figures;
        let (line, look) =
            (listed.span.map(|span| span.line), if cost.transactions > 0.0 { Look::Access } else { Look::Instruction });
        let share = |share: f64| (share >= 0.005).then(|| format!("{:.0}%", 100.0 * share));
        let marks = [
            (is_on_line(figures), "chosen"),
            (props.chosen == Some(index), "picked"),
            (props.next == Some(index), "next"),
            (cost.executed == 0.0, "unused"),
        ];
        html! {
            <tr class={marks.into_iter().filter_map(|(is_set, class)| is_set.then_some(class)).collect::<Classes>()} data-line={line.map(|line| line.to_string())}>
                <td>
                    if let Some(line) = line {
                        <button class="link" aria-label={format!("Line {line}")} onclick={props.send.reform(move |_| Action::RevealLine(line))}>
                            { line }
                        </button>
                    }
                </td>
                <td class="sass">
                    <button class="term" data-help={help(all, index as usize)} onclick={props.send.reform(move |_| Action::Look(look(index)))}>
                        { &listed.text }
                    </button>
                </td>
                <td class="number">{ count(cost.executed) }</td>
                <td class="cost">{ ui::state_bar(cost, longest, props.theme) }</td>
                <td class="number">{ share(cost.share) }</td>
                <td class="number">{ share(cost.caused) }</td>
            </tr>
        }
    };
    let head = vec![
        "Line".into(),
        "Instruction".into(),
        ui::term("Runs", "How often a warp executes it, over the whole launch."),
        html!(<span class="unseen">{ "States" }</span>),
        ui::term("Spent", ui::SPENT),
        ui::term("Caused", ui::CAUSED),
    ];
    html! {
        <div ref={frame} class="listing">
            <style>{ bands(&props.run) }</style>
            <table>{ ui::table_head(head, 2) }<tbody>{ for (shown.start as u32..).zip(&all[shown.clone()]).map(row) }</tbody></table>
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

/// Turns to the page of an instruction and scrolls to it, whenever it changes.
#[hook]
fn use_following(frame: &NodeRef, index: Option<usize>, page: usize, turn: &Callback<usize>, selector: &'static str) {
    let turn = turn.clone();
    use_effect_with(index, move |_| {
        index.into_iter().for_each(|index| turn.emit(index / PAGE_ROWS));
    });
    use_effect_with((frame.clone(), index, page), move |(frame, ..)| {
        frame.cast().iter().for_each(|frame| glue::scroll_within(frame, selector));
    });
}

/// Gives each line that has instructions a hue, here and in the editor. Steps of the golden angle keep neighbours apart.
fn bands(run: &Run) -> String {
    let lines = run.report.lines.iter().filter(|_| !run.report.setup.from_listing).map(|figures| figures.line);
    let rule = |(line, index): (u32, u32)| {
        format!(".source [data-line=\"{line}\"]{{--hue:{};--wash:15%}}", (200 + 137 * index) % 360)
    };
    lines.zip(0..).map(rule).collect()
}

fn help(all: &[InstructionFigures], index: usize) -> String {
    let InstructionFigures { listed, cost } = &all[index];
    let opcode = listed.opcode.parse().map(Opcode::help).unwrap_or_default();
    let mut lines = vec![format!("`{}`: {opcode}.", listed.opcode)];
    lines.extend(control_help(all, index));
    lines.extend(
        (cost.caused > 0.0).then(|| format!("Waiting for it takes {} of all warp cycles.", percent(cost.caused))),
    );
    lines.extend((cost.transactions > 0.0).then(|| "Click to see which lanes touch what.".to_owned()));
    lines.join("\n")
}
