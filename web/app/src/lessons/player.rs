//! The open lesson, above the editor: one stage at a time.

use warpscope_state::{LessonAction, Player, Shared, Sheet, Stage};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::{on, prediction, prose, task};
use crate::page::Page;
use crate::{source, ui};

pub fn view(page: &Page, player: &Player) -> Html {
    let (lesson, stages) = (player.lesson(), player.stages());
    let words = |words| prose::view(words, player.figures.as_ref());
    let go = |stage| on(page, LessonAction::Go(stage));
    let step = |(index, &stage): (usize, &Stage)| {
        let current = (stage == player.stage).then_some("step");
        html! {
            <button aria-current={current} disabled={page.is_veiled() && current.is_none()} onclick={go(stage)}>
                <span>{ index + 1 }</span>{ " " }{ stage.label() }
            </button>
        }
    };
    let content = match player.stage {
        Stage::Question if page.is_veiled() => Html::default(),
        Stage::Question => prediction::answered(lesson, player.predicted, player.figures.as_ref()),
        Stage::Explanation => html!(<>{ prediction::outcome(player) }{ words(&lesson.explanation) }</>),
        Stage::Task => task::view(page, player),
    };
    html! {
        <section class="lesson" aria-label="Lesson">
            <div class="heading">
                <h2>{ &lesson.title }</h2>
                if stages.len() > 1 { <nav aria-label="Stages">{ for stages.iter().enumerate().map(step) }</nav> }
            </div>
            <Leaf stage={player.stage} sheet={player.sheet.clone()}>
                if player.stage == stages[0] { { words(&lesson.question) } }
                { content }
            </Leaf>
            if player.stage == Stage::Explanation {
                <div class="onward">
                    { source::tries(page) }
                    if stages.contains(&Stage::Task) { { ui::primary("On to the task", go(Stage::Task)) } }
                </div>
            }
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct LeafProps {
    stage: Stage,
    sheet: Shared<Sheet>,
    children: Html,
}

/// A stage's words. Turning to another brings its top into view and gives it the focus, which opening does not.
#[component]
fn Leaf(LeafProps { stage, sheet, children }: &LeafProps) -> Html {
    let (leaf, last) = (use_node_ref(), use_mut_ref(|| None));
    let element = leaf.clone();
    use_effect_with((*stage, sheet.clone()), move |(_, sheet)| {
        let is_turned = last.replace(Some(sheet.clone())).as_ref() == Some(sheet);
        if let Some(element) = element.cast::<HtmlElement>() {
            element.set_scroll_top(0);
            if is_turned {
                _ = element.focus();
            }
        }
    });
    html!(<div ref={leaf} class="leaf" role="group" aria-label={stage.label()} tabindex="0">{ children.clone() }</div>)
}
