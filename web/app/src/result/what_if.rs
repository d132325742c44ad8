//! The card's figures, each with its source, and each open to change.

use warpscope_gpu::{Card, Figure, Range};
use warpscope_report::words::list;
use warpscope_state::{Action, Edit, Field, Lock};
use yew::prelude::*;

use crate::page::Page;
use crate::ui::{self, Choice, FieldInput, Picker};

/// The figures that a course is most likely to vary.
const FOREMOST: &[Figure] = &[
    Figure::dram_latency,
    Figure::dram_gbps,
    Figure::math_latency,
    Figure::sms,
    Figure::clock_mhz,
    Figure::schedulers,
    Figure::warp_slots,
    Figure::policy,
    Figure::dual_issue,
    Figure::cache,
];

pub fn view(page: &Page) -> Html {
    let Ok(stock) = Card::find(&page.scenario().gpu) else { return Html::default() };
    let restore = html! {
        if !page.scenario().figures.is_empty() {
            <button onclick={page.on(Action::Edit(Edit::RestoreCard))}>{ "Restore the real card" }</button>
        }
    };
    let changed: Vec<_> = page.scenario().card().iter().flat_map(Card::changes).collect();
    let sought = page.focus.figure;
    let is_foremost = |figure: &&Figure| FOREMOST.contains(figure) || sought == Some(**figure);
    let usual = FOREMOST.iter().filter(|&&figure| Some(figure) != sought);
    let others = Figure::ALL.iter().filter(|figure| !is_foremost(figure));
    let hidden = changed.iter().filter(|figure| !is_foremost(figure)).map(|figure| figure.key());
    let summary = match list(hidden) {
        keys if keys.is_empty() => "All other figures".to_owned(),
        keys => format!("All other figures (changed: {keys})"),
    };
    let body = html! {
        <>
            <p class="aside">
                { "Change a figure, and the kernel runs on a card that does not exist." }
                if page.baseline.is_none() { { " Pin a baseline first to see the difference." } }
            </p>
            { table(page, &stock, sought.iter().chain(usual)) }
            <ui::Disclosure {summary}>{ table(page, &stock, others) }</ui::Disclosure>
        </>
    };
    html!(<fieldset disabled={page.locks(Lock::Gpu)}>{ ui::card(&format!("Figures of the {}", stock.name), restore, body) }</fieldset>)
}

fn table<'a>(page: &Page, stock: &Card, figures: impl IntoIterator<Item = &'a Figure>) -> Html {
    let row = |&figure: &Figure| {
        let (key, field) = (figure.key(), Field::Figure(figure.key()));
        let value = page.supplied(&field).text;
        let is_changed = value != stock.text(figure);
        let reset = page.on(Action::Edit(Edit::Type(field.clone(), String::new())));
        let input = match figure.range() {
            Range::Choice(names) => {
                let choices: Vec<_> = names.iter().map(|&name| Choice::new(name, name.replace('_', " "))).collect();
                let onpick = page.send.reform(move |name| Action::Edit(Edit::Type(field.clone(), name)));
                html!(<Picker label={key} {value} {choices} {onpick} />)
            }
            _ => html!(<FieldInput page={page.clone()} {field} label={key} />),
        };
        let was = is_changed.then(|| format!("Was {}. ", stock.text(figure).replace('_', " ")));
        html! {
            <tr key={key} class={classes!(is_changed.then_some("changed"), (page.focus.figure == Some(figure)).then_some("chosen"))}>
                <th scope="row">
                    { figure.help() }
                    <span class="aside"><code>{ key }</code>{ " · " }{ was }{ stock.source(figure).citation() }</span>
                </th>
                <td class="entry">{ input }</td>
                <td class="unit">{ figure.unit() }</td>
                <td class="reset">if is_changed { { ui::icon_button(&format!("Reset {key}"), ui::RESET, reset) } }</td>
            </tr>
        }
    };
    let head = ui::table_head(["Figure and its source", "Value", "Unit", "Reset"].map(Html::from).to_vec(), 4);
    html!(<table class="plain figures">{ head }<tbody>{ for figures.into_iter().map(row) }</tbody></table>)
}
