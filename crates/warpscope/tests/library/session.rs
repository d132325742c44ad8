//! The worker's side of its conversation with the page.

use warpscope::{Answer, Measured, Message, Question, Reply, Request, Scenario, Session, Window};

use crate::{recorded, report, with};

fn saxpy(grid: &str) -> Scenario {
    with(recorded("sass/saxpy.sass"), &[grid, "set sms=2"])
}

fn run(id: u32, scenario: Scenario) -> Request {
    Request::Run { id, scenario: Box::new(scenario) }
}

fn crossed<M: Message>(message: &M) -> M {
    M::from_bytes(&message.to_bytes()).unwrap()
}

/// The last reply to a request.
fn answer(session: &mut Session, request: Request) -> Option<Reply> {
    let reply = session.handle(crossed(&request)).or_else(|| std::iter::from_fn(|| session.work(500)).last())?;
    assert_eq!(crossed(&reply), reply);
    Some(reply)
}

fn ask(session: &mut Session, question: Question) -> Answer {
    match answer(session, Request::Ask { id: 9, question: question.clone() }) {
        Some(Reply::Answer { id: 9, question: asked, answer }) if asked == question => answer,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_new_run_ends_the_one_before() {
    let mut session = Session::default();
    assert_eq!(session.handle(run(1, saxpy("grid 64"))), None);
    assert!(matches!(session.work(500), Some(Reply::Progress { id: 1, .. })));
    let expected = Reply::Report { id: 2, report: Box::new(report(&saxpy("grid 8"))) };
    assert_eq!(answer(&mut session, run(2, saxpy("grid 8"))), Some(expected));
    assert!(!session.is_busy());
}

#[test]
fn a_cancelled_run_has_no_reply() {
    let mut session = Session::default();
    session.handle(run(1, saxpy("grid 64")));
    assert_eq!(answer(&mut session, Request::Cancel), None);
}

#[test]
fn the_last_report_can_be_zoomed_into_after_a_failure() {
    let mut session = Session::default();
    let overview = report(&saxpy("grid 8")).overview;
    assert!(matches!(ask(&mut session, Question::Series(overview.window)), Answer::Refused(_)));
    answer(&mut session, run(2, saxpy("grid 8")));
    let Some(Reply::Failed { id: 3, failure }) = answer(&mut session, run(3, saxpy("block 2000"))) else { panic!() };
    assert_eq!(failure.setup.unwrap().block.x, 2000);

    let mut issued = 0;
    for start in (0..overview.window.end).step_by(400) {
        let window = Window { sm: 0, start, end: start + 400 };
        let Answer::Series(series) = ask(&mut session, Question::Series(window)) else { panic!() };
        assert_eq!(series.bucket_cycles, 1);
        issued += series.schedulers.iter().flatten().map(|cycle| cycle.issued).sum::<u64>();
    }
    assert_eq!(issued, overview.schedulers.iter().flatten().map(|bucket| bucket.issued).sum::<u64>());
}

#[test]
fn a_window_outside_the_run_is_answered() {
    let mut session = Session::default();
    answer(&mut session, run(1, saxpy("grid 8")));
    for (sm, start, end) in [(99, 0, 10), (0, 10, 10), (0, 20, 10), (0, u64::MAX - 1, u64::MAX)] {
        let window = Window { sm, start, end };
        assert!(matches!(ask(&mut session, Question::Series(window)), Answer::Series(_)));
        assert!(matches!(ask(&mut session, Question::Timeline(window)), Answer::Timeline(..)));
        assert!(matches!(ask(&mut session, Question::Snapshot { sm, cycle: end }), Answer::Snapshot(_)));
    }
    assert_eq!(ask(&mut session, Question::Access(u32::MAX)), Answer::Access(None));
    let contents = Question::Contents { name: "nothing".to_owned(), first: u64::MAX, count: 8 };
    assert!(matches!(ask(&mut session, contents), Answer::Refused(_)));
}

#[test]
fn a_stream_of_questions_still_gets_answers() {
    let mut session = Session::default();
    answer(&mut session, run(1, saxpy("grid 64")));
    let is_answered = |cycle| {
        session.handle(Request::Ask { id: 1, question: Question::Snapshot { sm: 0, cycle } });
        matches!(session.work(50), Some(Reply::Answer { .. }))
    };
    assert!((2000..3000).any(is_answered));
}

#[test]
fn a_sweep_measures_each_point_and_outlives_a_bad_one() {
    let mut session = Session::default();
    session.handle(Request::Sweep { id: 5, points: vec![(3, saxpy("block 2000")), (7, saxpy("grid 8"))] });
    let replies: Vec<_> = std::iter::from_fn(|| session.work(500)).filter(|reply| *reply != Reply::Sweeping).collect();
    assert!(
        matches!(&replies[0], Reply::Point { id: 5, number: 3, result: Err(cause) } if cause.contains("1,024") || cause.contains("1024"))
    );
    assert_eq!(replies[1..], [Reply::Point { id: 5, number: 7, result: Ok(Measured::new(&report(&saxpy("grid 8")))) }]);
}
