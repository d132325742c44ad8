//! The files of lessons, hand-ins and grades. What needs a run is tested with the library.

use warpscope_lessons::*;
use warpscope_model::{Link, Scenario};

/// As version 1 has it. It must open in every later release.
const FROZEN: &str = include_str!("frozen.md");

fn frozen() -> Lesson {
    Lesson::parse(FROZEN).unwrap()
}

fn with_question(markdown: &str) -> Prose {
    Lesson::parse(&FROZEN.replace("How *long* does it take?", markdown)).unwrap().question
}

fn paragraph(nodes: impl Into<Vec<Node>>) -> Node {
    Node::Element(Tag::Paragraph, nodes.into())
}

fn text(words: &str) -> Node {
    Node::Text(words.to_owned())
}

#[test]
fn the_frozen_lesson_has_all_its_parts() {
    let lesson = frozen();
    assert_eq!((lesson.title.as_str(), lesson.start.gpu.as_str(), lesson.start.exact), ("Frozen", "t4", true));
    assert!(lesson.start.source.starts_with("__global__ void k(") && lesson.start.source.ends_with("}\n"));
    let emphasis = Node::Element(Tag::Emphasis, vec![text("long")]);
    assert_eq!(lesson.question, [paragraph([text("How "), emphasis, text(" does it take?")])]);
    let prediction = lesson.prediction.as_ref().unwrap();
    assert_eq!((prediction.answer, &prediction.choices), (1, &vec![vec![text("Short")], vec![text("Long")]]));
    assert_eq!((lesson.tries[0].title.as_str(), lesson.tries[0].scenario.block.unwrap().x), ("Wide", 64));
    let Job::Measure { formulas, tries, .. } = lesson.measure() else { panic!() };
    assert_eq!(formulas.iter().map(|it| &it.text).collect::<Vec<_>>(), ["cycles", "wide:cycles / cycles"]);
    assert_eq!(tries, lesson.tries);

    let task = lesson.task.unwrap();
    assert_eq!((task.points, task.tolerance, task.goals[1].limit, task.hidden.len()), (5.0, 0.001, 900.0, 1));
    assert!(task.allows("block", None) && task.allows("define", Some("TILE")) && task.allows("define", None));
    assert!(!task.allows("gpu", None) && !task.allows("define", Some("N")) && !task.allows("grid", None));
    let solution = lesson.solution.unwrap().scenario;
    assert!(solution.source.contains("SECRET_CODE") && solution.source.contains("int main()"));
    assert_eq!(solution.defines, ["TILE=77777"]);
}

#[test]
fn a_lesson_is_the_same_however_it_was_saved() {
    let saved = [FROZEN.replace('\n', "\r\n"), format!("\u{feff}{FROZEN}"), format!("\n\n{}", FROZEN.trim_end())];
    let typed = [FROZEN.replace("## Solution", "# solution:"), FROZEN.replace("## Question\n", "")];
    for file in saved.into_iter().chain(typed).chain([FROZEN.replace('\n', "\r")]) {
        assert!(Lesson::is_lesson(&file));
        assert_eq!(Lesson::parse(&file).unwrap(), frozen());
    }
}

#[test]
fn students_get_all_but_the_secrets() {
    let lesson = frozen();
    let link = Link::parse(&lesson.link().url("https://example.org/")).unwrap();
    let sent = link.lesson_text.as_ref().unwrap();
    assert!(!sent.contains("SECRET") && !sent.contains("77777") && !sent.contains("31337"), "{sent}");
    let task = lesson.task.clone().map(|task| Task { hidden: Vec::new(), ..task });
    let (opened, scenario) = open(&link).unwrap().unwrap();
    assert_eq!(opened, Lesson { task, solution: None, ..lesson.clone() });
    assert_eq!(scenario, lesson.start);
}

#[test]
fn a_secret_under_a_mistyped_name_is_refused_and_not_shown() {
    let mistakes = [
        ("## Solution", "## Soluton"),
        ("## Solution", "## Answer"),
        ("## Solution", "### Solution"),
        ("## Solution", "##Solution"),
        ("## Solution", "**Solution:**"),
        ("## Solution", "Solution:"),
        ("## Solution", "### Model answer"),
        ("## Solution", "<details>\n## Solution"),
        ("## Solution", "```\n## Solution"),
        ("[[hidden]]", "[[hiden]]"),
        ("[[hidden]]", "[hidden]"),
        ("[[hidden]]", "[[task.hidden]]"),
        ("[[hidden]]", ""),
        ("[solution]", "[solutions]"),
    ];
    for (right, wrong) in mistakes {
        let error = Lesson::parse(&FROZEN.replace(right, wrong)).map(|lesson| lesson.student_text).expect_err(wrong);
        assert!(error.span.is_some(), "{wrong}");
    }
}

#[test]
fn a_bad_lesson_is_refused_at_its_line() {
    let cases = [
        ("gpu = \"t4\"", "gpu = “t4”", "not valid TOML"),
        ("gpu = \"t4\"", "blok = 4", "no setting `blok`"),
        ("version = 1", "version = 2", "newer"),
        ("points = 5", "point = 5", "no key `point`"),
        ("points = 5", "points = -1", "from 0 up"),
        ("\"speedup >= 2\"", "\"fast\"", "`fast` is not a goal"),
        ("\"speedup >= 2\"", "\"cycles <= 1,000\"", "not a goal"),
        ("\"define:TILE\"", "\"colour\"", "`colour`"),
        ("{{cycles}}", "{{cycles + 1}}", "not a figure"),
        ("{{cycles}}", "{{narrow:cycles}}", "no `[[try]]` has that `id`"),
        ("## Hint", "## Task", "already has"),
    ];
    for (right, wrong, cause) in cases {
        let error = Lesson::parse(&FROZEN.replace(right, wrong)).expect_err(wrong);
        let line = 1 + FROZEN.lines().position(|line| line.contains(right)).unwrap() as u32;
        assert!(error.message.contains(cause) && error.span.unwrap().line == line, "{wrong}: {error:?}");
    }
    let cases = [("- [x]", "- [ ]", "one is right"), ("- [ ]", "- [x]", "one is right"), ("+++", "---", "`+++`")];
    for (right, wrong, cause) in cases {
        assert!(Lesson::parse(&FROZEN.replace(right, wrong)).expect_err(wrong).message.contains(cause));
    }
    assert!(Lesson::parse(&FROZEN.replace("How *long*", &">".repeat(10_000))).unwrap_err().message.contains("nested"));
    assert!(Lesson::parse(&"+".repeat(MAX_LESSON_BYTES + 1)).unwrap_err().message.contains("at most"));
}

#[test]
fn no_cut_of_a_lesson_panics_or_tells_a_secret() {
    let file = FROZEN.replace("How", "Größe 核");
    for (at, character) in file.char_indices() {
        for cut in [file[..at].to_owned(), format!("{}{}", &file[..at], &file[at + character.len_utf8()..])] {
            let sent = Lesson::parse(&cut).map(|lesson| lesson.student_text).unwrap_or_default();
            assert!(!["SECRET_CODE", "77777", "31337"].iter().any(|secret| sent.contains(secret)), "{cut}");
        }
    }
}

#[test]
fn prose_can_neither_run_nor_load_anything() {
    assert_eq!(with_question("a <script>b</script>"), [paragraph(["a ", "<script>", "b", "</script>"].map(text))]);
    assert_eq!(with_question("![plot](https://example.org/p.png)"), [paragraph([text("plot")])]);
    assert_eq!(with_question("[go](javascript:alert(1))"), [paragraph([text("go")])]);
    let link = Node::Element(Tag::Link("https://example.org/".into()), vec![text("go")]);
    assert_eq!(with_question("[go](https://example.org/)"), [paragraph([link])]);
    assert_eq!(with_question("`{{1}}`"), [paragraph([Node::Code("{{1}}".into())])]);
}

#[test]
fn a_hand_in_reads_back_from_its_file_or_link() {
    let lesson = frozen();
    let scenario =
        Scenario { source: "__global__ void k() {}\n'''\"\"\" #v=1".into(), exact: false, ..lesson.start.clone() };
    let hand_in = HandIn::new(&lesson, "Zoë \"Z\" O'Neil", scenario);
    let url = hand_in.link().url("https://example.org/");
    let canvas = format!("<meta http-equiv=\"Refresh\" content=\"0; url={}\" />", url.replace('&', "&amp;"));
    let shortcut = format!("[InternetShortcut]\r\nURL={url}\r\n");
    let saved = ["\n", "\r\n", "\r"].map(|end| hand_in.to_file().replace('\n', end));
    for text in saved.into_iter().chain([format!("Here ({url})."), canvas, shortcut]) {
        assert_eq!(HandIn::read(&text, &lesson).unwrap(), hand_in, "{text}");
    }
    let kernel = "__global__ void k(int *x) {\nint\nversion = 1;\n}";
    assert_eq!(
        HandIn::read(kernel, &lesson).unwrap().scenario,
        Scenario { source: kernel.into(), ..lesson.start.clone() }
    );
    assert!(HandIn::read(&url[..url.len() - 9], &lesson).unwrap_err().message.contains("damaged"));
    assert!(HandIn::read(FROZEN, &lesson).unwrap_err().message.contains("the lesson itself"));
}

#[test]
fn a_students_text_stays_text_and_a_hidden_input_stays_hidden() {
    let check = |kind, passed, detail: &str| Check { kind, passed, name: "A check".into(), detail: detail.into() };
    let task = frozen().task.unwrap();
    let goals = vec![check(CheckKind::Goal, true, ""), check(CheckKind::Goal, false, "")];
    assert_eq!(Grade::new(&task, goals.clone()).score, 2.5);
    let grade = Grade::new(&task, [goals, vec![check(CheckKind::Hidden, false, "`y[0]` should be 31337")]].concat());
    let results: serde_json::Value = serde_json::from_str(&grade.gradescope()).unwrap();
    assert_eq!((&results["score"], &results["tests"][2]["visibility"]), (&0.0.into(), &"hidden".into()));
    assert!(!results["output"].to_string().contains("31337"));

    let book = Gradebook(vec![Row { file: "@a.cu".into(), student: "=1+1\nb.cu  Passed".into(), grade }]);
    assert!(book.csv().contains("\n\"'@a.cu\",\"'=1+1\nb.cu  Passed\",\"false\",\"0\",\"5\","), "{}", book.csv());
    assert_eq!(book.text().lines().count(), 5);
}

#[test]
fn the_built_in_lessons_are_complete() {
    for Listed { id, title, .. } in LESSONS {
        let lesson = Lesson::built_in(id).unwrap_or_else(|error| panic!("{id}: {error:?}"));
        assert_eq!((lesson.title.as_str(), lesson.link().fragment()), (*title, format!("v=1&lesson={id}")));
        let prose = [&lesson.question, &lesson.explanation, &lesson.instructions, &lesson.hint];
        assert!(prose.iter().all(|prose| !prose.is_empty()), "{id}");
        assert!(lesson.prediction.is_some() && lesson.task.is_some() && lesson.solution.is_some(), "{id}");
    }
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/lessons")).unwrap();
    assert_eq!(files.count(), LESSONS.len());
}

#[test]
fn frozen_links_and_hand_ins_open() {
    let (lesson, scenario) = open(&Link::parse(include_str!("frozen.url")).unwrap()).unwrap().unwrap();
    assert_eq!((&lesson.explanation, &lesson.start), (&frozen().explanation, &frozen().start));
    assert_eq!(scenario, lesson.tries[0].scenario);
    let (lesson, scenario) = open(&Link::parse("#lesson=one-warp&block=64").unwrap()).unwrap().unwrap();
    assert_eq!((scenario.block.unwrap().x, &scenario.source), (64, &lesson.start.source));

    let file = "version = 1\ntitle = \"Frozen\"\nstudent = \"Ada\"\ngpu = \"t4\"\nsource = \"k\"\n";
    let expected = HandIn::new(&frozen(), "Ada", Scenario { gpu: "t4".into(), ..Scenario::new("k") });
    for text in [file, "https://example.org/#v=1&student=Ada&title=Frozen&gpu=t4&source=k"] {
        assert_eq!(HandIn::read(text, &frozen()).unwrap(), expected);
    }
}
