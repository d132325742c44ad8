use warpscope_model::{Failure, Fix, Grid, Origin, Request, Span};

use super::*;

mod looking;
mod sentences;

const SAXPY: &str = include_str!("../../../tests/hardware/h100/sass/saxpy.sass");

/// A state with a real simulator behind it, as the page has.
#[derive(Default)]
struct Page {
    state: State,
    session: warpscope::Session,
    /// The last that the worker was told of.
    sweep: Option<Shared<Request>>,
}

impl Page {
    fn new() -> Self {
        let mut page = Self::default();
        let scenario = Scenario { grid: Some(Grid::Blocks(Dim3::new(8, 1, 1))), ..Scenario::new(SAXPY) };
        page.act(Action::Navigate(Link::new(&scenario).fragment()));
        page
    }

    fn act(&mut self, action: Action) -> &State {
        self.state.apply(action);
        loop {
            let run = Some(self.state.job()).filter(|job| *job != Request::Cancel);
            let sweep = self.state.sweep_job().filter(|job| Some(job) != self.sweep.as_ref());
            let Some(request) =
                run.or(self.state.question()).or_else(|| Some(Request::clone(self.sweep.insert(sweep?))))
            else {
                break;
            };
            self.answer(request).into_iter().for_each(|reply| self.state.apply(Action::Reply(reply)));
        }
        &self.state
    }

    fn answer(&mut self, request: Request) -> Vec<Reply> {
        let at_once = self.session.handle(request);
        at_once.into_iter().chain(std::iter::from_fn(|| self.session.work(100_000))).collect()
    }

    fn typed(&mut self, field: Field, text: &str) -> &State {
        self.act(Action::Edit(Edit::Type(field, text.to_owned())))
    }
}

fn file(name: &str, text: &str) -> Action {
    Action::OpenFiles(vec![File { name: name.into(), text: Ok(text.into()) }])
}

fn source(text: &str) -> Action {
    Action::Edit(Edit::Source(text.to_owned()))
}

#[test]
fn a_failure_keeps_the_text_and_the_last_result() {
    let mut page = Page::new();
    let good = page.state.run.clone();
    let broken = SAXPY.replace("FFMA", "FROB");
    let state = page.act(source(&broken));
    assert!(state.is_stale() && state.run == good && state.scenario().source == broken && state.document.edited);
    assert!(state.diagnostics().0[0].message.contains("FROB"));
    let state = page.act(source(SAXPY));
    assert!(!state.is_stale() && state.diagnostics().0.is_empty());
}

#[test]
fn replies_to_older_and_cancelled_runs_are_dropped() {
    let mut page = Page::new();
    let first = page.state.run.clone();
    for interruption in [Action::Edit(Edit::Type(Field::Block, "32".into())), Action::Cancel] {
        page.state.apply(Action::Rerun);
        let replies = page.answer(page.state.job());
        page.state.apply(interruption);
        replies.into_iter().for_each(|reply| page.state.apply(Action::Reply(reply)));
        assert!(page.state.run == first && page.state.is_stale());
    }
}

#[test]
fn a_crash_is_an_error_that_the_next_run_clears() {
    let mut page = Page::new();
    assert!(page.act(Action::Crashed("unreachable".into())).diagnostics().0[0].message.contains("unreachable"));
    assert!(!page.act(Action::Rerun).is_stale());
}

#[test]
fn refused_text_is_kept_apart_and_an_empty_field_unsets() {
    let mut page = Page::new();
    let state = page.typed(Field::Block, "1,024");
    assert!(state.is_stale() && state.refusal.as_ref().unwrap().text == "1,024" && state.scenario().block.is_none());
    assert_eq!(page.typed(Field::Block, "64").supplied(&Field::Block).origin, Origin::Given);
    assert_eq!(page.typed(Field::Block, " ").supplied(&Field::Block).origin, Origin::Guessed);
    assert!(page.typed(Field::Figure("sms"), "0").refusal.is_some() && page.state.scenario().figures.is_empty());
}

#[test]
fn a_new_block_size_offers_the_old_number_of_threads() {
    for (block, grid) in [("64", "32"), ("16,8", "16")] {
        let mut page = Page::new();
        page.typed(Field::Block, "6");
        assert_eq!(page.typed(Field::Block, block).threads_offer().unwrap().0, 2048);
        let state = page.act(Action::Edit(Edit::KeepThreads));
        assert_eq!((state.supplied(&Field::Grid).text.as_str(), state.threads_offer()), (grid, None));
    }
    assert_eq!(Page::new().typed(Field::Block, "16,16").threads_offer(), None);
}

#[test]
fn a_link_restores_the_scenario_the_baseline_and_the_view() {
    let mut page = Page::new();
    page.act(Action::Pin);
    page.typed(Field::Figure("dram_latency"), "2000");
    page.act(Action::ShowTab(Tab::WhatIf));
    page.act(Action::ShowScope(Scope::Each));
    let before = page.act(Action::Zoom(Gesture::Scale(8.0))).clone();
    let after = Page::default().act(Action::Navigate(before.link().fragment())).clone();
    assert_eq!((after.scenario(), &after.view, after.link()), (before.scenario(), &before.view, before.link()));
    assert_eq!(after.compared().unwrap().report, before.compared().unwrap().report);
    let comparison = Comparison::new(after.compared().unwrap(), after.run.as_ref().unwrap());
    assert_eq!((comparison.changes.unwrap().as_str(), comparison.unequal_work), ("Changed: `dram_latency`.", None));
}

#[test]
fn a_comparison_of_unequal_work_says_so() {
    let mut page = Page::new();
    page.act(Action::Pin);
    let state = page.typed(Field::Block, "128");
    let warning = Comparison::new(state.compared().unwrap(), state.run.as_ref().unwrap()).unequal_work;
    assert_eq!(warning.unwrap(), "The work may differ: this run writes 4,096 bytes, the baseline 8,192.");
}

#[test]
fn what_does_not_open_changes_nothing() {
    let mut page = Page::new();
    let before = page.state.document.clone();
    let fragment = page.state.link().fragment();
    let cut = Action::Navigate(fragment[..fragment.len() - 9].to_owned());
    for (action, cause) in [(cut, "damaged"), (file("a.out", "\0"), "not a text")] {
        let state = page.act(action);
        assert!(state.document == before && state.notice.as_ref().unwrap().message.contains(cause), "{cause}");
    }
}

#[test]
fn zooming_ends_at_single_cycles_that_add_up_to_the_overview() {
    let mut page = Page::new();
    let overview = page.state.run.as_ref().unwrap().report.overview.clone();
    let state = page.act(Action::Zoom(Gesture::Show(0.3, 0.3001)));
    let (cycles, detail) = (state.cycles(), state.series().unwrap());
    assert_eq!((cycles.end - cycles.start, detail.bucket_cycles), (FEWEST_CYCLES, 1));
    let coarse = warpscope_charts::buckets(&overview, Scope::Sm, &cycles, 1).remove(0);
    let fine = warpscope_charts::buckets(detail, Scope::Sm, &coarse.cycles, 1);
    assert_eq!(fine.iter().map(|bucket| bucket.active).sum::<f64>() / fine.len() as f64, coarse.active);
    for gesture in [Gesture::Show(1e12, 1e12 + 1.0), Gesture::Show(-1e18, 1e18), Gesture::Seek(u64::MAX)] {
        let state = page.act(Action::Zoom(gesture));
        assert_eq!(state.cycles().end, overview.window.end, "{gesture:?}");
    }
}

#[test]
fn an_examples_question_stays_through_edits_and_tries_but_not_a_paste() {
    let mut state = State::default();
    state.apply(Action::Open("example=saxpy".into()));
    assert_eq!(state.link().fragment(), "v=1&example=saxpy");
    let edited = format!("// mine\n{}", state.scenario().source);
    state.apply(source(&edited));
    state.apply(Action::Try(Some(0)));
    assert!(state.scenario().source == edited && state.scenario().block.is_some());
    let mut other = State::default();
    other.apply(Action::Navigate(state.link().fragment()));
    assert_eq!(other.document.words.unwrap().example, Some("saxpy"));
    state.apply(Action::Edit(Edit::Set("kernel", "saxpy".into())));
    state.apply(source("__global__ void other() {}"));
    assert_eq!((state.kernel_name(), &state.document.words, &state.scenario().kernel), (Some("other"), &None, &None));
}

#[test]
fn a_fix_applies_only_to_the_text_that_it_was_made_for() {
    let mut state = State::default();
    state.apply(file("a.cu", "f(“x”);\r\n"));
    let quote = |start| (Span { start, end: start + 3, line: 1 }, "\"".to_owned());
    let fix = Fix { label: String::new(), edits: vec![quote(6), quote(2)] };
    let Request::Run { id, .. } = state.job() else { panic!("opening a file runs it") };
    state.apply(Action::Reply(Reply::Failed { id, failure: Failure::default() }));
    let action = Action::Edit(Edit::Fix(fix, state.diagnostics().1.to_owned()));
    for _ in 0..2 {
        state.apply(action.clone());
        assert_eq!(state.scenario().source, "f(\"x\");\n");
    }
}

#[test]
fn a_keystroke_redraws_no_view_but_its_result_does() {
    let mut page = Page::new();
    let before = page.state.clone();
    page.state.apply(source(&format!("{SAXPY} ")));
    assert!(before.has_same_views(&page.state));
    assert!(!before.has_same_views(page.act(Action::Rerun)));
}
