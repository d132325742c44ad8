//! A lesson, read from its file. Every later release must open what any release took.

use serde::{Deserialize, Serialize};
use warpscope_model::{Diagnostic, Link, Scenario, Settings, Span, Table, with_line_feeds};

use crate::formula::is_name;
use crate::prose::{self, Node, Prose, Tag, walk};
use crate::sections::{Layout, Section, has_header};
use crate::{Formula, Task};

pub const MAX_LESSON_BYTES: usize = 256 << 10;
/// Each try and each hidden input is a run.
const MAX_RUNS: usize = 32;

/// Any of its prose may be empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    /// Set if it is built in.
    pub id: Option<String>,
    pub title: String,
    pub question: Prose,
    pub prediction: Option<Prediction>,
    pub explanation: Prose,
    /// The words of the `## Task` section.
    pub instructions: Prose,
    pub hint: Prose,
    /// What the student starts from. It is an exact run unless the header says otherwise.
    pub start: Scenario,
    pub tries: Vec<Try>,
    pub task: Option<Task>,
    /// A student's copy has none.
    pub solution: Option<Solution>,
    /// The file as students get it: without hidden inputs, solution or comments.
    pub student_text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prediction {
    pub question: Prose,
    pub choices: Vec<Prose>,
    /// The index of the right choice.
    pub answer: usize,
}

/// A change that is worth a try, or that the prose takes figures from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Try {
    /// What figures call it. It may be empty.
    pub id: String,
    /// For its button. A try without one has no button.
    pub title: String,
    pub scenario: Scenario,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Solution {
    pub words: Prose,
    pub scenario: Scenario,
}

impl Lesson {
    /// Whether `text` is meant as a lesson, and not as a kernel or a scenario.
    pub fn is_lesson(text: &str) -> bool {
        has_header(&with_line_feeds(text))
    }

    pub fn parse(file: &str) -> Result<Self, Diagnostic> {
        if file.len() > MAX_LESSON_BYTES {
            return Err(Diagnostic::error(format!("a lesson may have at most {} KB", MAX_LESSON_BYTES >> 10)));
        }
        let file = &with_line_feeds(file);
        let layout = Layout::new(file)?;
        let header = Header::read(Table::parse(file, layout.header.clone(), "lesson's header")?)?;
        let section = |section| prose::parse(&layout.text, layout.range(section));
        let at = |section| Span::of(file, layout.range(section).start..layout.range(section).start);

        let source = kernel(&section(Section::Kernel)?).map_err(|error| error.at(at(Section::Kernel)))?;
        let start = Scenario { exact: true, ..Scenario::new(source) }.with(&header.settings)?;
        let tries = header.tries.iter().map(|(id, title, settings)| {
            Ok::<_, Diagnostic>(Try { id: id.clone(), title: title.clone(), scenario: start.clone().with(settings)? })
        });
        let lesson = Self {
            id: None,
            question: section(Section::Question)?,
            prediction: prediction(section(Section::Prediction)?).map_err(|error| error.at(at(Section::Prediction)))?,
            explanation: section(Section::Explanation)?,
            instructions: section(Section::Task)?,
            hint: section(Section::Hint)?,
            tries: tries.collect::<Result<_, _>>()?,
            solution: solution(section(Section::Solution)?, &start, &header.solution)?,
            student_text: format!("+++\n{}+++\n{}", header.for_students(), layout.for_students()),
            start,
            title: header.title,
            task: header.task,
        };
        let runs = lesson.formulas().into_iter().flat_map(Formula::terms).filter_map(|term| term.run.as_ref());
        if let Some(unknown) = runs.into_iter().find(|&run| lesson.tries.iter().all(|known| known.id != *run)) {
            let start = file.find(&format!("{unknown}:")).unwrap_or_default();
            return Err(Diagnostic::error(format!(
                "a figure names the try `{unknown}`, but no `[[try]]` has that `id`"
            ))
            .at(Span::of(file, start..start + unknown.len())));
        }
        Ok(lesson)
    }

    /// The link for students. Put their edits in its `settings`.
    pub fn link(&self) -> Link {
        let lesson_text = self.id.is_none().then(|| self.student_text.clone());
        Link { lesson: self.id.clone(), lesson_text, ..Link::default() }
    }

    pub(crate) fn formulas(&self) -> Vec<&Formula> {
        let prediction = self.prediction.iter().flat_map(|it| [&it.question].into_iter().chain(&it.choices));
        let solution = self.solution.iter().map(|solution| &solution.words);
        let all = [&self.question, &self.explanation, &self.instructions, &self.hint].into_iter();
        let nodes = all.chain(prediction).chain(solution).flat_map(|prose| walk(prose));
        nodes.filter_map(|node| if let Node::Figure(formula) = node { Some(formula) } else { None }).collect()
    }
}

struct Header {
    title: String,
    settings: Settings,
    /// Each with its id and title.
    tries: Vec<(String, String, Settings)>,
    task: Option<Task>,
    solution: Settings,
}

impl Header {
    fn read(mut table: Table) -> Result<Self, Diagnostic> {
        let title = table.take_text("title")?;
        if title.is_empty() {
            return Err(Diagnostic::error("the lesson's header has no `title`"));
        }
        let (tries, hidden) = (table.take_tables("try")?, table.take_tables("hidden")?);
        if tries.len() + hidden.len() > MAX_RUNS {
            return Err(Diagnostic::error(format!("a lesson may have at most {MAX_RUNS} tries and hidden inputs")));
        }
        let read_try = |mut table: Table| {
            let bad = || Diagnostic::error("a try's `id` is a word such as `wide`, which figures name it by");
            let id = table.take_one("id", |id| is_name(id).then(|| id.to_owned()).ok_or_else(bad))?;
            Ok::<_, Diagnostic>((id.unwrap_or_default(), table.take_text("title")?, table.into_settings()?))
        };
        let hidden = hidden.into_iter().map(Table::into_settings).collect::<Result<_, _>>()?;
        Ok(Self {
            title,
            tries: tries.into_iter().map(read_try).collect::<Result<_, _>>()?,
            task: table.take_table("task")?.map(|task| Task::read(task, hidden)).transpose()?,
            solution: table.take_table("solution")?.map(Table::into_settings).transpose()?.unwrap_or_default(),
            settings: table.into_settings()?,
        })
    }

    /// Written anew from what is theirs, so that nothing else can slip in.
    fn for_students(&self) -> String {
        let line = |key, text: &String| if text.is_empty() { String::new() } else { Table::line(key, text) };
        let tries = self.tries.iter().map(|(id, title, settings)| {
            format!("\n[[try]]\n{}{}{}", line("id", id), line("title", title), Table::lines(settings))
        });
        let top = [Table::version_line(), line("title", &self.title), Table::lines(&self.settings)];
        top.into_iter().chain(tries).chain(self.task.as_ref().map(Task::write)).collect()
    }
}

fn kernel(section: &[Node]) -> Result<String, Diagnostic> {
    match section {
        [Node::CodeBlock(source)] => Ok(source.clone()),
        _ => Err(Diagnostic::error("a lesson needs a `## Kernel` section with one code block and nothing else")),
    }
}

fn prediction(mut question: Prose) -> Result<Option<Prediction>, Diagnostic> {
    let Some(last) = question.pop() else { return Ok(None) };
    let choice = |item| if let Node::Element(Tag::Choice(right), words) = item { Some((right, words)) } else { None };
    let items = if let Node::Element(Tag::List(_), items) = last { items } else { Vec::new() };
    let (rights, choices): (Vec<_>, Vec<_>) = items.into_iter().map(choice).collect::<Option<_>>().unwrap_or_default();
    match rights.iter().position(|&right| right) {
        Some(answer) if choices.len() > 1 && !rights[answer + 1..].contains(&true) => {
            Ok(Some(Prediction { question, choices, answer }))
        }
        _ => Err(Diagnostic::error("a prediction ends with a list of choices, of which one is right")
            .with_help("Start the right one with `- [x]`, and the others with `- [ ]`.")),
    }
}

/// A code block that holds a whole kernel replaces the source, but for a `main` that it lacks. Any other is part of the
/// words.
fn solution(mut words: Prose, start: &Scenario, settings: &Settings) -> Result<Option<Solution>, Diagnostic> {
    let mut scenario = start.clone().with(settings)?;
    let whole = words.iter().rposition(|node| matches!(node, Node::CodeBlock(code) if code.contains("__global__")));
    if let Some(Node::CodeBlock(source)) = whole.map(|at| words.remove(at)) {
        let main = |source: &str| source.find("\nint main(");
        let kept = main(&start.source).filter(|_| main(&source).is_none()).map_or("", |at| &start.source[at..]);
        scenario.source = source + kept;
    }
    if scenario == *start && !words.is_empty() {
        return Err(Diagnostic::error("the solution changes nothing")
            .with_help("Give it a code block with the whole source, or settings in a `[solution]` table."));
    }
    Ok((scenario != *start).then_some(Solution { words, scenario }))
}
