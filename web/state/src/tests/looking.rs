//! The timeline, its sentences, and sweeps.

use warpscope_model::{Cause, Question, WarpState};
use warpscope_report::why::{Target, why};

use super::*;

fn timeline(settings: &[(&'static str, &str)]) -> Page {
    let mut page = Page::new();
    settings.iter().for_each(|(key, text)| _ = page.act(Action::Edit(Edit::Set(key, (*text).to_owned()))));
    page.act(Action::ShowTab(Tab::Timeline));
    page
}

fn one_warp() -> Page {
    timeline(&[("set", "sms=1"), ("grid", "1"), ("block", "32")])
}

fn sentence(state: &State) -> String {
    why(&state.run.as_ref().unwrap().report, state.warp().unwrap()).to_string()
}

#[test]
fn stepping_shows_the_states_that_the_rows_show() {
    let mut page = timeline(&[("block", "128")]);
    page.act(Action::Look(Look::Cycle(page.state.whole_cycles() - 200, None)));
    page.act(Action::Zoom(Gesture::Around(16)));
    for _ in 0..220 {
        let state = page.act(Action::Look(Look::Step(1)));
        let (chart, snapshot) = (state.timeline_chart(), state.answers.snapshot().unwrap());
        assert!(snapshot.cycle == state.cycle() && chart.cycles.contains(&state.cycle()));
        let mut warps: Vec<_> =
            snapshot.schedulers.iter().flat_map(|each| &each.slots).flatten().map(|w| (w.name.slot, w.state)).collect();
        let drawn = |&(_, slot): &(u32, u32)| {
            Some((slot, chart.spans(slot).into_iter().find(|(span, _)| span.contains(&snapshot.cycle))?.1))
        };
        warps.sort_by_key(|&(slot, _)| slot);
        assert_eq!(chart.rows.iter().filter_map(drawn).collect::<Vec<_>>(), warps);
    }
    assert_eq!(page.state.cycle() + 1, page.state.whole_cycles());
}

#[test]
fn a_wait_for_a_load_leads_to_its_issue_and_to_its_end() {
    let mut page = one_warp();
    let (span, _) = page
        .state
        .timeline_chart()
        .spans(0)
        .into_iter()
        .rfind(|(_, state)| *state == WarpState::LongScoreboard)
        .unwrap();
    let state = page.act(Action::Look(Look::Cycle(span.start.midpoint(span.end), Some(0))));
    let text = sentence(state);
    assert!(text.starts_with("Warp 0 cannot issue FFMA (line "), "{text}");
    assert!(text.contains(" from LDG (line ") && text.contains("which missed L2 and returns at cycle "), "{text}");
    let targets = why(&state.run.as_ref().unwrap().report, state.warp().unwrap())
        .0
        .into_iter()
        .filter_map(|phrase| phrase.target);
    let [_, Target::Instruction(load), Target::Moment { cycle: issued, .. }, Target::Moment { cycle: back, .. }] =
        targets.collect::<Vec<_>>()[..]
    else {
        panic!("{text}")
    };
    let warp = page.act(Action::Look(Look::Cycle(issued, None))).warp().unwrap();
    assert_eq!((warp.state, warp.instruction), (WarpState::Selected, load));
    let warp = page.act(Action::Look(Look::Cycle(back, None))).warp().unwrap();
    assert!(!matches!(warp.cause, Cause::Scoreboard { producer, .. } if producer.issue.instruction == load));
}

#[test]
fn a_link_restores_the_place_on_the_timeline() {
    let mut page = timeline(&[("exact", "true"), ("set", "sms=2")]);
    page.act(Action::Look(Look::Sm(1, None)));
    page.act(Action::Look(Look::Cycle(900, Some(6))));
    let before = page.act(Action::Zoom(Gesture::Around(16))).clone();
    let after = Page::default().act(Action::Navigate(before.link().fragment())).clone();
    assert_eq!((after.sm(), after.cycle(), after.slot(), after.timeline_scheduler()), (1, 900, Some(6), Some(2)));
    assert_eq!((after.cycles(), sentence(&after)), (before.cycles(), sentence(&before)));
}

#[test]
fn a_place_outside_the_run_is_brought_into_it() {
    let most = u64::MAX;
    let place = format!("&sm=77&slot=4000&cycle={most}&cycles=5-{most}&instruction=99999&below=output&buffer=none");
    let fragment = one_warp().state.link().fragment() + &place;
    let state = Page::default().act(Action::Navigate(fragment)).clone();
    assert_eq!((state.sm(), state.cycle() + 1, state.cycles()), (0, state.whole_cycles(), 0..state.whole_cycles()));
    assert!(state.access().is_some() && matches!(state.contents(), Some(Question::Contents { first: 0, .. })));
}

#[test]
fn a_pan_asks_for_few_replays_and_never_runs_out() {
    let mut page = timeline(&[("set", "sms=1"), ("grid", "64")]);
    page.act(Action::Zoom(Gesture::Around(64)));
    page.act(Action::Zoom(Gesture::Seek(0)));
    let mut asked = 0;
    while page.state.cycles().end < page.state.whole_cycles() {
        page.state.apply(Action::Zoom(Gesture::Show(0.5, 1.5)));
        let (window, shown) = (page.state.timeline().unwrap().window, page.state.cycles());
        assert!(
            window.start <= shown.start && shown.end <= window.end && page.state.timeline().unwrap().cell_cycles == 1
        );
        asked += u64::from(matches!(page.state.question(), Some(Request::Ask { question: Question::Timeline(_), .. })));
        assert_eq!(page.act(Action::Notify(None)).series().unwrap().bucket_cycles, 1, "that replay gives this too");
    }
    assert!(asked > 1 && asked <= page.state.whole_cycles() / 160, "{asked}");
}

fn swept(page: &mut Page, vary: &[&str]) -> State {
    page.act(Action::ShowTab(Tab::Sweep));
    page.act(Action::Sweep(Plan {
        vary: vary.iter().map(|&text| text.to_owned()).collect(),
        metric: Some("cycles".into()),
    }))
    .clone()
}

#[test]
fn a_point_of_a_sweep_opens_as_the_run_that_was_plotted() {
    let mut page = Page::new();
    let state = swept(&mut page, &["block=64,2000", "set:dram_latency=300,900"]);
    let values = state.sweep_chart().unwrap().values;
    assert!(values[0] < values[1] && values[0].is_some() && values[2..] == [None, None], "{values:?}");
    let restored = Page::default().act(Action::Navigate(state.link().fragment())).clone();
    assert_eq!(restored.sweep_chart(), state.sweep_chart());
    assert_eq!(page.act(Action::OpenPoint(1)).run.as_ref().unwrap().report.value("cycles"), values[1]);
    page.state.apply(Action::ShowTab(Tab::Sweep));
    assert_eq!(page.state.sweep.finished(), 4, "the points need not run again");
}

#[test]
fn a_bad_or_locked_sweep_is_refused_and_the_last_good_one_stays() {
    let mut page = Page::new();
    swept(&mut page, &["block=64"]);
    page.state.view.embedding.locked = vec![Lock::Gpu];
    let many = format!("grid={}", ["1"; 300].join(","));
    for (vary, cause) in [("block=many", "whole numbers"), (&many, "at most 256"), ("gpu=t4", "locked")] {
        let state = swept(&mut page, &[vary]);
        assert!(
            state.sweep.refusal.as_ref().unwrap().message.contains(cause) && state.sweep.finished() == 1,
            "{cause}"
        );
    }
}

#[test]
fn every_variable_comes_with_values_that_it_takes() {
    let state = Page::new().state;
    for Variable { axis, .. } in state.variables() {
        assert_eq!(warpscope_model::Axis::parse(&axis.to_string()).as_ref(), Ok(&axis));
    }
}

#[test]
fn the_last_good_run_replays_after_an_edit_that_fails() {
    let mut page = one_warp();
    page.act(source("__global__ void broken("));
    let state = page.act(Action::Look(Look::Cycle(7, None)));
    assert_eq!((state.status, state.answers.snapshot().unwrap().cycle), (Status::Failed, 7));
}

#[test]
fn a_run_that_was_never_shown_is_not_replayed_in_its_place() {
    let mut page = one_warp();
    let shown = page.state.answers.snapshot().cloned();
    page.state.apply(Action::Edit(Edit::Set("block", "64".into())));
    let late = page.answer(page.state.job());
    page.state.apply(source("__global__ void broken("));
    late.into_iter().for_each(|reply| page.state.apply(Action::Reply(reply)));
    assert_eq!(page.act(Action::Look(Look::Cycle(7, None))).answers.snapshot().cloned(), shown);
}

#[test]
fn the_baseline_zooms_to_the_cycles_that_it_had_by_itself() {
    let mut page = Page::new();
    let zoom = Action::Zoom(Gesture::Show(0.5, 0.52));
    let alone = page.act(zoom).series().cloned().filter(|series| series.bucket_cycles == 1).unwrap();
    let shown = page.state.cycles();
    page.act(Action::Pin);
    assert_eq!(page.typed(Field::Figure("dram_latency"), "100").baseline_job(), None, "the overview will do");
    page.act(Action::Zoom(Gesture::Show(0.5, 0.52)));
    let mut second = Page::default();
    while let Some(job) = page.state.baseline_job() {
        second.answer(job).into_iter().for_each(|reply| page.state.apply(Action::BaselineReply(reply)));
    }
    let buckets = |series| warpscope_charts::buckets(series, Scope::Sm, &shown, 1);
    assert_eq!(buckets(page.state.baseline_series().unwrap()), buckets(&alone));
}
