//! The prediction, which stands in the result's place until the learner commits to it.

use warpscope_lessons::{Figures, Lesson};
use warpscope_state::{LessonAction, Player, Shared};
use yew::prelude::*;

use super::{on, prose};
use crate::page::Page;
use crate::ui;

#[component]
pub fn Prediction(page: &Page) -> Html {
    let chosen = use_state_eq(|| None);
    let Some((player, prediction)) = page.player.as_ref().and_then(|it| Some((it, it.lesson().prediction.as_ref()?)))
    else {
        return Html::default();
    };
    let figures = player.figures.as_ref();
    let choice = |(index, words): (usize, &Vec<_>)| {
        let onchange = ui::setter(&chosen).reform(move |_| Some(index));
        html! {
            <label>
                <input type="radio" name="prediction" checked={*chosen == Some(index)} {onchange} />
                { prose::view(words, figures) }
            </label>
        }
    };
    let commit = chosen.map(|choice| on(page, LessonAction::Predict(choice)));
    html! {
        <section class="prediction" aria-label="Prediction">
            <h2>{ "Predict first" }</h2>
            <div id="predict">{ prose::view(&prediction.question, figures) }</div>
            <div role="radiogroup" aria-labelledby="predict">{ for prediction.choices.iter().enumerate().map(choice) }</div>
            <div class="row">
                <button class="primary" disabled={commit.is_none()} onclick={commit}>{ "Commit and run" }</button>
                { ui::aside("A wrong prediction costs nothing, and you will remember it.") }
            </div>
        </section>
    }
}

/// The question and its choices, with the right one and the learner's marked.
pub fn answered(lesson: &Lesson, predicted: Option<usize>, figures: Option<&Shared<Figures>>) -> Html {
    let Some(prediction) = &lesson.prediction else { return Html::default() };
    let choice = |(index, words): (usize, &Vec<_>)| {
        let yours = (predicted == Some(index)).then(|| html!(<span class="badge">{ "Your prediction" }</span>));
        html!(<li>{ ui::tick(index == prediction.answer, ["Right", "Wrong"]) }{ prose::view(words, figures) }{ yours }</li>)
    };
    html! {
        <>
            { prose::view(&prediction.question, figures) }
            <ul class="checks">{ for prediction.choices.iter().enumerate().map(choice) }</ul>
        </>
    }
}

pub fn outcome(player: &Player) -> Option<Html> {
    let (prediction, predicted) = (player.lesson().prediction.as_ref()?, player.predicted?);
    let words = |index: usize| prose::view(&prediction.choices[index], player.figures.as_ref());
    let is_right = predicted == prediction.answer;
    Some(html! {
        <div class={classes!("outcome", is_right.then_some("good"))}>
            <strong>{ if is_right { "As you predicted:" } else { "Not as you predicted. The answer:" } }</strong>
            { words(prediction.answer) }
        </div>
    })
}
