//! The open lesson: how far the learner is, and what the rules allow.

use warpscope_lessons::{Figures, Grade, Lesson};
use warpscope_model::{Assignment, Diagnostic, Link, Scenario, ScenarioFile};

use super::{Answer, Chore, Errand, Sheet};
use crate::view::{names, put};
use crate::{File, Lock, Pane, Shared, SourceTab, State, Words};

const STAGE: &str = "stage";
const PREDICTED: &str = "predicted";

names! {
    /// Links carry these names, so none may ever change.
    Stage { Question: "Question", Explanation: "Explanation", Task: "Task" }
}

/// A lesson or a scenario file that the tutor has yet to read.
#[derive(Clone, Debug, PartialEq)]
pub enum Opening {
    /// The browser's address, with its view.
    Address(Link),
    Link(Link),
    File {
        name: String,
        text: String,
    },
    /// The tutor did not load. The address stays, for a reload.
    Stalled,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    pub sheet: Shared<Sheet>,
    pub stage: Stage,
    /// The choice that the learner has committed to.
    pub predicted: Option<usize>,
    pub figures: Option<Shared<Figures>>,
    /// What the learner had on leaving the task.
    attempt: Option<Scenario>,
    /// The latest attempt that was judged. It has no grade if the lesson is at fault.
    pub judged: Option<Shared<(Scenario, Option<Grade>)>>,
}

impl Player {
    pub fn lesson(&self) -> &Lesson {
        &self.sheet.lesson
    }

    /// Those that the lesson has. A question that asks for no prediction heads the first of the others.
    pub fn stages(&self) -> Vec<Stage> {
        let lesson = self.lesson();
        let has_task = lesson.task.is_some() || !lesson.instructions.is_empty();
        let explains = !lesson.explanation.is_empty() || lesson.tries.iter().any(|it| !it.title.is_empty());
        let predicts = lesson.prediction.is_some();
        let has = [predicts, explains || predicts || !has_task, has_task];
        Stage::ALL.iter().zip(has).filter_map(|(&stage, has)| has.then_some(stage)).collect()
    }
}

impl State {
    /// Whether the result is held back until the learner has made a prediction.
    pub fn is_veiled(&self) -> bool {
        let waits = |player: &Player| player.stage == Stage::Question && player.predicted.is_none();
        self.view.embedding.shows(Pane::Lesson) && self.player.as_ref().is_some_and(waits)
    }

    /// Whether the embed and the lesson let the user change this key of [`Scenario::set`], or this entry of it.
    pub fn allows(&self, key: &str, name: Option<&str>) -> bool {
        // Before the task one may explore, but for edits to the source that the task would have to take back.
        let rules = self.player.as_ref().filter(|player| player.stage == Stage::Task || key == "source");
        let task = rules.and_then(|player| player.lesson().task.as_ref());
        let is_locked = self.view.embedding.locked.iter().any(|lock| lock.keys().contains(&key));
        !is_locked && !self.is_veiled() && task.is_none_or(|task| task.allows(key, name))
    }

    /// Whether none of what the lock covers may change.
    pub fn locks(&self, lock: Lock) -> bool {
        !lock.keys().iter().any(|key| self.allows(key, None))
    }

    /// The last grade, and whether it is of the scenario as it now stands.
    pub fn grade(&self) -> Option<(&Grade, bool)> {
        let (attempt, grade) = &**self.player.as_ref()?.judged.as_ref()?;
        Some((grade.as_ref()?, attempt == self.scenario() && self.refusal.is_none()))
    }

    pub(super) fn player_errand(&self) -> Option<Errand> {
        match &self.opening {
            Some(Opening::Address(link) | Opening::Link(link)) => return Some(Errand::Follow(link.fragment())),
            Some(Opening::File { name, text }) if File::is_scenario(name) => {
                return Some(Errand::ReadScenario(text.clone()));
            }
            Some(Opening::File { text, .. }) => return Some(Errand::On(text.clone(), Chore::Read)),
            Some(Opening::Stalled) => return None,
            None => {}
        }
        let player = self.player.as_ref()?;
        let is_judged = player.judged.as_ref().is_some_and(|judged| judged.0 == *self.scenario());
        let is_due = player.stage == Stage::Task && player.lesson().task.is_some() && !is_judged && !self.is_stale();
        let chore = match player.figures {
            None => Chore::Measure,
            _ => is_due.then(|| Chore::Judge(self.scenario().clone().into()))?,
        };
        Some(Errand::On(player.sheet.text.clone(), chore))
    }

    pub(super) fn player_receive(&mut self, errand: Errand, answer: Answer) {
        if let Some(opening) = self.opening.take() {
            return self.finish_opening(opening, answer);
        }
        let Some(player) = &mut self.player else { return };
        let (mut figures, mut grade) = (Figures::default(), None);
        match answer {
            Answer::Figures(found) => figures = found,
            Answer::Grade(found) => grade = Some(found),
            flaws => self.notice = flaws.into_notice("this lesson has a fault"),
        }
        match errand {
            Errand::On(_, Chore::Judge(attempt)) => player.judged = Some((*attempt, grade).into()),
            _ => player.figures = Some(figures.into()),
        }
    }

    fn finish_opening(&mut self, opening: Opening, answer: Answer) {
        if let Answer::Scenario(file) = answer {
            return self.open_scenario(*file);
        }
        let Answer::Read(sheet, scenario) = answer else {
            let is_stalled = matches!((&opening, &answer), (Opening::Address(_), Answer::Crashed(_)));
            self.notice = match &opening {
                Opening::File { name, .. } => answer.into_notice(&format!("`{name}`")),
                _ => answer.into_flaws().pop(),
            };
            match is_stalled {
                true => self.opening = Some(Opening::Stalled),
                false => self.open_something(),
            }
            return;
        };
        let dialog = self.dialog;
        self.play((*sheet).into(), Some(*scenario));
        self.dialog = dialog;
        if let Opening::Address(link) = opening {
            self.read_progress(&link);
            self.notice = self.restore(&link).err();
        }
    }

    /// Opens a lesson at its beginning, or with an attempt at its task.
    pub(crate) fn play(&mut self, sheet: Shared<Sheet>, attempt: Option<Scenario>) {
        let lesson = &sheet.lesson;
        let attempt = attempt.filter(|attempt| *attempt != lesson.start);
        let offered = lesson.tries.iter().filter(|it| !it.title.is_empty());
        let tries = offered.map(|it| (it.title.clone(), it.scenario.clone())).collect();
        let file = ScenarioFile {
            title: lesson.title.clone(),
            scenario: lesson.start.clone(),
            tries,
            ..ScenarioFile::default()
        };
        let is_begun = attempt.is_some();
        self.open(attempt.unwrap_or_else(|| lesson.start.clone()), None);
        self.document.words = Some(Words { example: None, file: file.into() });
        self.document.lesson = Some(sheet.clone());
        // Its exact run takes a while, and the last one is of something else.
        self.run = None;
        let mut player =
            Player { sheet, stage: Stage::Question, predicted: None, figures: None, attempt: None, judged: None };
        let stages = player.stages();
        player.stage = stages[if is_begun { stages.len() - 1 } else { 0 }];
        (self.player, self.dialog, self.baseline, self.tour) = (Some(player), None, None, None);
        self.view.source_tab = self.task_tab().unwrap_or(self.view.source_tab);
    }

    pub(super) fn predict(&mut self, choice: usize) {
        if let Some(player) = &mut self.player {
            (player.predicted, player.stage) = (player.predicted.or(Some(choice)), Stage::Explanation);
        }
    }

    pub(super) fn go(&mut self, stage: Stage) {
        let (is_veiled, now) = (self.is_veiled(), self.scenario().clone());
        let Some(player) = self.player.as_mut().filter(|player| !is_veiled && player.stage != stage) else { return };
        if std::mem::replace(&mut player.stage, stage) == Stage::Task {
            player.attempt = Some(now);
        } else if stage == Stage::Task {
            let wanted = before_try(player, &now).or_else(|| within_rules(player.lesson(), &now).ok());
            wanted.filter(|wanted| *wanted != now).into_iter().for_each(|wanted| self.load(wanted));
            self.view.source_tab = self.task_tab().unwrap_or(self.view.source_tab);
        }
    }

    /// The tab under the editor that the task in hand is solved in, if it needs one.
    pub fn task_tab(&self) -> Option<SourceTab> {
        let task = self.player.as_ref().filter(|player| player.stage == Stage::Task)?.lesson().task.as_ref()?;
        let tabs = [
            (SourceTab::Arguments, &["arg", "pinned"][..]),
            (SourceTab::Options, &["define", "shared", "registers", "fast-math"]),
        ];
        tabs.into_iter().find(|(_, keys)| keys.iter().any(|key| task.allows(key, None))).map(|(tab, _)| tab)
    }

    pub(super) fn load(&mut self, scenario: Scenario) {
        self.baseline.take_if(|baseline| !baseline.by_hand);
        self.vary(scenario);
    }

    fn read_progress(&mut self, link: &Link) {
        let Some(player) = &mut self.player else { return };
        let choices = player.lesson().prediction.as_ref().map_or(0, |prediction| prediction.choices.len());
        player.predicted = link.view(PREDICTED).and_then(|text| text.parse().ok()).filter(|&choice| choice < choices);
        let stage = link.view(STAGE).and_then(|name| name.parse().ok());
        player.stage = stage.filter(|stage| player.stages().contains(stage)).unwrap_or(player.stage);
    }

    pub(crate) fn write_progress(&self, link: &mut Link) {
        let Some(player) = &self.player else { return };
        let is_begun = player.stage != player.stages()[0] || *self.scenario() != player.lesson().start;
        put(link, STAGE, is_begun.then_some(<&str>::from(player.stage)));
        put(link, PREDICTED, player.predicted.map(|choice| choice.to_string()));
    }
}

/// The learner's attempt again, if one of the lesson's buttons has replaced its settings. Their own text stays.
fn before_try(player: &Player, now: &Scenario) -> Option<Scenario> {
    let Lesson { start, tries, .. } = player.lesson();
    let others = || tries.iter().map(|it| &it.scenario);
    let is_try =
        others().chain([start]).any(|tried| *tried == Scenario { source: tried.source.clone(), ..now.clone() });
    let mut attempt = is_try.then(|| player.attempt.as_ref().unwrap_or(start).clone())?;
    if now.source == start.source || others().all(|tried| tried.source != now.source) {
        attempt.source.clone_from(&now.source);
    }
    Some(attempt)
}

/// Takes back what was tried out before the task and is not the student's to change, since it is then locked.
fn within_rules(lesson: &Lesson, scenario: &Scenario) -> Result<Scenario, Diagnostic> {
    let Some(task) = &lesson.task else { return Ok(scenario.clone()) };
    let settings = |of: &Scenario, are_free: bool| {
        let all = of.settings().into_iter().map(|(key, value)| (key.to_owned(), value));
        all.filter(|(key, value)| task.allows(key, Some(Assignment::name_in(value))) == are_free).collect::<Vec<_>>()
    };
    let (ours, theirs) = (settings(&lesson.start, false), settings(scenario, false));
    if ours == theirs {
        return Ok(scenario.clone());
    }
    // The start's order comes first, because a listing's arguments bind in order.
    let in_order = lesson.start.arguments.iter().filter(|ours| {
        scenario.arguments.iter().any(|theirs| Assignment::name_in(theirs) == Assignment::name_in(ours))
            || !task.allows("arg", Some(Assignment::name_in(ours)))
    });
    Scenario { arguments: in_order.cloned().collect(), ..Scenario::default() }
        .with(&ours)?
        .with(&settings(scenario, true))
}
