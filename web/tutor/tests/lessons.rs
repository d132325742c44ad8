//! The page's state with a real simulator and a real tutor behind it.

use warpscope::lessons::{HandIn, Lesson};
use warpscope::{Link, Request, Scenario, Session};
use warpscope_state::{Action, Answer, Dialog, Edit, Errand, Field, File, LessonAction, SourceTab, Stage, State};
use warpscope_tutor::Tutor;

const EXERCISE: &str = include_str!("../../../tests/browser/exercise.md");

#[derive(Default)]
struct Page {
    state: State,
    session: Session,
    tutor: Tutor,
}

impl Page {
    fn act(&mut self, action: Action) -> &State {
        self.state.apply(action);
        loop {
            if let job @ Request::Run { .. } = self.state.job() {
                let at_once = self.session.handle(job);
                let replies = at_once.into_iter().chain(std::iter::from_fn(|| self.session.work(100_000)));
                replies.for_each(|reply| self.state.apply(Action::Reply(reply)));
            } else if let Some(errand) = self.state.errand() {
                self.state.apply(answered(errand.clone(), self.tutor.answer(errand)));
            } else {
                return &self.state;
            }
        }
    }

    fn lesson(&mut self, action: LessonAction) -> &State {
        self.act(Action::Lesson(action.into()))
    }

    fn at_task(text: &str) -> Self {
        let mut page = Self::default();
        page.act(files(&[("exercise.md", text)]));
        page.lesson(LessonAction::Predict(0));
        page.lesson(LessonAction::Go(Stage::Task));
        page
    }
}

fn answered(errand: Errand, answer: Answer) -> Action {
    Action::Lesson(LessonAction::Answer(errand, answer).into())
}

fn files(all: &[(&str, &str)]) -> Action {
    Action::OpenFiles(all.iter().map(|&(name, text)| File { name: name.into(), text: Ok(text.into()) }).collect())
}

fn solution() -> Scenario {
    Lesson::parse(EXERCISE).unwrap().solution.unwrap().scenario
}

#[test]
fn a_prediction_cannot_be_skipped_or_changed_and_the_address_keeps_it() {
    let mut page = Page::default();
    page.act(files(&[("exercise.md", EXERCISE)]));
    assert!(page.lesson(LessonAction::Go(Stage::Task)).is_veiled());
    page.lesson(LessonAction::Predict(0));
    let address = page.lesson(LessonAction::Predict(1)).link().fragment();
    let reloaded = Page::default().act(Action::Navigate(address)).player.clone().unwrap();
    assert_eq!((reloaded.predicted, reloaded.stage), (Some(0), Stage::Explanation));
    assert!(reloaded.lesson().solution.is_none() && reloaded.lesson().task.as_ref().unwrap().hidden.is_empty());
}

#[test]
fn the_task_takes_back_only_what_it_forbids() {
    let mut page = Page::at_task(&EXERCISE.replace("points =", "may-change = ['source', 'arg:y']\npoints ="));
    assert!(page.state.allows("arg", Some("y")) && !page.state.allows("arg", Some("x")));
    page.act(Action::Edit(Edit::Source(solution().source)));
    let attempt = page.act(Action::Edit(Edit::Set("arg", "y[n]=1".into()))).scenario().clone();
    for detour in [Action::Try(Some(0)), Action::Edit(Edit::Set("arg", "n=32".into()))] {
        page.lesson(LessonAction::Go(Stage::Explanation));
        assert_ne!(*page.act(detour).scenario(), attempt);
        assert_eq!(*page.lesson(LessonAction::Go(Stage::Task)).scenario(), attempt);
    }
}

#[test]
fn a_task_brings_up_the_tab_that_it_is_solved_in() {
    let page = Page::at_task(&EXERCISE.replace("points =", "may-change = 'define:TILE'\npoints ="));
    assert_eq!((page.state.view.source_tab, Page::at_task(EXERCISE).state.task_tab()), (SourceTab::Options, None));
}

#[test]
fn a_grade_is_current_only_for_the_text_that_earned_it() {
    let mut page = Page::at_task(EXERCISE);
    let outcome = |state: &State| state.grade().map(|(grade, is_current)| (grade.passed(), is_current));
    assert_eq!(outcome(&page.state), Some((false, true)));
    assert_eq!(outcome(page.act(files(&[("mine.cu", &solution().source)]))), Some((true, true)));
    assert_eq!(outcome(page.act(Action::Edit(Edit::Type(Field::Block, "x".into())))), Some((true, false)));
    assert_eq!(outcome(page.act(Action::Edit(Edit::Source("__global__ void copy(".into())))), Some((true, false)));
}

#[test]
fn an_answer_for_a_lesson_that_was_left_is_dropped() {
    let mut page = Page::default();
    page.state.apply(Action::Open("lesson=one-warp".into()));
    let errand = page.state.errand().unwrap();
    page.state.apply(Action::Open(Link::new(&solution()).fragment()));
    let late = answered(errand.clone(), page.tutor.answer(errand));
    assert!(page.act(late).player.is_none());
}

#[test]
fn a_crash_on_one_hand_in_does_not_stop_the_rest() {
    let mut page = Page::at_task(EXERCISE);
    let right = HandIn::new(&Lesson::parse(EXERCISE).unwrap(), "Ada", solution()).to_file();
    page.state.apply(files(&[("b.toml", &right), ("a.toml", &right), ("b.toml", "\0")]));
    let crash = answered(page.state.errand().unwrap(), Answer::Crashed("unreachable".into()));
    let rows = page.act(crash).class.gradebook().unwrap().0;
    let scores: Vec<_> = rows.iter().map(|row| (row.file.as_str(), row.grade.score)).collect();
    assert_eq!(scores, [("a.toml", 0.0), ("b.toml", 10.0), ("b.toml", 0.0)]);
    assert!(rows[0].problem().contains("Not graded") && page.state.dialog == Some(Dialog::Grade));
}

#[test]
fn a_broken_exercise_grades_nobody() {
    let broken = EXERCISE.replace("y[i] = x[i];", "y[i] = z;");
    let class = Page::default().act(files(&[("e.md", &broken), ("a.cu", &solution().source)])).class.clone();
    assert!(class.gradebook().is_none() && class.problem.unwrap().message.contains("`z`"));
}

#[test]
fn the_writer_keeps_its_preview_through_a_mistake_and_tries_the_task() {
    let mut page = Page::default();
    assert!(page.lesson(LessonAction::Write(EXERCISE.replace('\n', "\r\n"))).manuscript.is_sound());
    let manuscript = &page.lesson(LessonAction::Type(EXERCISE.replace("[x]", "[ ]"))).manuscript;
    assert!(manuscript.sheet.is_some() && manuscript.current().is_none() && !manuscript.is_sound());
    let manuscript = &page.lesson(LessonAction::Type(EXERCISE.replace("<= 512", "<= 5"))).manuscript;
    assert_eq!(manuscript.flaws[0].message, "the solution fails");
}

#[test]
fn a_scenario_file_opens_through_the_tutor_and_a_broken_one_changes_nothing() {
    let mut page = Page::default();
    let before = page.act(files(&[("a.toml", &solution().to_file())])).document.clone();
    assert_eq!(before.scenario, solution());
    let state = page.act(files(&[("b.toml", "\ngrid =")]));
    assert!(state.document == before && state.notice.as_ref().unwrap().message.starts_with("`b.toml`, line 2"));
}
