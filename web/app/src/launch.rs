//! The controls of the top bar: GPU, kernel, grid, block and build.

use warpscope_gpu::{Capability, Card, Validation};
use warpscope_model::{Dim3, sort_by_rank};
use warpscope_report::words::count;
use warpscope_state::{Action, Edit, Field, Lock};
use yew::prelude::*;

use crate::page::Page;
use crate::ui::{self, Choice, FieldInput, Picker};

pub fn controls(page: &Page) -> Html {
    let set = |key| page.send.reform(move |value| Action::Edit(Edit::Set(key, value)));
    let kernels: Vec<_> = page.kernels().iter().map(|name| Choice::new(name, name)).collect();
    let kernel = page.scenario().kernel.clone().or(page.setup().map(|setup| setup.kernel.clone())).unwrap_or_default();
    let gpu = Card::find(&page.scenario().gpu).map_or(page.scenario().gpu.clone(), |card| card.id.to_owned());
    let is_listing = page.setup().is_some_and(|setup| setup.from_listing);
    let builds = [(false, "Release".to_owned()), (true, "Debug".to_owned())];
    html! {
        <div class="launch" role="group" aria-label="Launch">
            <label class="control gpu">
                <span>{ "GPU" }</span>
                <Picker label="GPU" value={gpu} choices={cards()} disabled={!page.allows("gpu", None)} onpick={set("gpu")} />
            </label>
            if kernels.len() > 1 {
                <label class="control kernel">
                    <span>{ "Kernel" }</span>
                    <Picker label="Kernel" value={kernel} choices={kernels} disabled={!page.allows("kernel", None)} onpick={set("kernel")} />
                </label>
            }
            { size(page, Field::Grid, "Grid", "Blocks in the launch, such as `4096` or `64,64`.") }
            { size(page, Field::Block, "Block", "Threads in each block, such as `256` or `16,16`. Each 32 of them are a warp.") }
            if !is_listing {
                <fieldset class="control build" disabled={!page.allows("debug", None)}>
                    <span>{ "Build" }</span>
                    { ui::segments("Build", builds, page.scenario().debug, set("debug").reform(|on: bool| on.to_string())) }
                </fieldset>
            }
        </div>
    }
}

fn cards() -> Vec<Choice> {
    let mut cards: Vec<_> = Card::all().collect();
    let place = |card: &Card| if card.validation == Validation::Imaginary { Capability(0) } else { card.capability };
    sort_by_rank(&mut cards, |card| !u64::from(place(card).0));
    let group = |card: &Card| if place(card).0 == 0 { "For working by hand" } else { card.capability.generation() };
    // The brand would push the model out of the closed menu.
    cards
        .iter()
        .map(|card| Choice::new(card.id, card.name.trim_start_matches("GeForce ")).within(group(card)))
        .collect()
}

fn size(page: &Page, field: Field, label: &'static str, help: &'static str) -> Html {
    let locked = !page.allows(field.setting().0, None);
    let now = page.supplied(&field).text.parse::<Dim3>().ok();
    let step = |verb: &str, sign: &str, x: fn(u32) -> u32| {
        let next = now.map(|now| Dim3 { x: x(now.x), ..now }).filter(|next| next.x > 0 && !locked);
        let typed = Edit::Type(field.clone(), next.map(Dim3::to_flag).unwrap_or_default());
        let name = format!("{verb} the {}", label.to_ascii_lowercase());
        html! {
            <button class="step" aria-label={name} disabled={next.is_none()} onclick={page.on(Action::Edit(typed))}>
                { sign }
            </button>
        }
    };
    html! {
        <div class="control size">
            { ui::term(label, &format!("{help} Clear it to take the source's again.")) }
            <div class="stepper">
                { step("Halve", "÷2", |x| x / 2) }
                <FieldInput page={page.clone()} field={field.clone()} {label} />
                { step("Double", "×2", |x| x.saturating_mul(2)) }
            </div>
        </div>
    }
}

/// A new block size must not change the work unnoticed.
pub fn threads_offer(page: &Page) -> Html {
    let (Some((before, _)), Some(setup)) = (page.threads_offer(), page.setup()) else { return Html::default() };
    let (before, now) = (count(before as f64), count(setup.grid.count() as f64 * setup.block.count() as f64));
    html! {
        <div class="banner offer" role="status">
            <p>{ format!("The grid stayed the same, so the launch now has {now} threads, not {before}.") }</p>
            if !page.locks(Lock::Grid) {
                <button onclick={page.on(Action::Edit(Edit::KeepThreads))}>{ format!("Keep {before} threads") }</button>
            }
            { ui::icon_button("Keep the grid", ui::CLOSE, page.on(Action::DeclineThreads)) }
        </div>
    }
}
