//! The worker's side of its conversation with the page.

use warpscope::{Reply, Request, Scenario, Session, Window};

use crate::{recorded, report, with};

fn saxpy(grid: &str) -> Scenario {
    with(recorded("sass/saxpy.sass"), &[grid, "set sms=2"])
}

fn run(id: u32, scenario: Scenario) -> Request {
    Request::Run { id, scenario: Box::new(scenario) }
}

/// The last reply to a request.
fn answer(session: &mut Session, request: Request) -> Option<Reply> {
    session.handle(request).or_else(|| std::iter::from_fn(|| session.work(500)).last())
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
    let zoom = |id, window| Request::Zoom { id, window };
    assert!(matches!(answer(&mut session, zoom(1, overview.window)), Some(Reply::Failed { id: 1, .. })));
    answer(&mut session, run(2, saxpy("grid 8")));
    let Some(Reply::Failed { id: 3, failure }) = answer(&mut session, run(3, saxpy("block 2000"))) else { panic!() };
    assert_eq!(failure.setup.unwrap().block.x, 2000);

    let mut issued = 0;
    for start in (0..overview.window.end).step_by(400) {
        let window = Window { sm: 0, start, end: start + 400 };
        let Some(Reply::Series { id: 4, series }) = answer(&mut session, zoom(4, window)) else { panic!() };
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
        let reply = answer(&mut session, Request::Zoom { id: 2, window: Window { sm, start, end } });
        assert!(matches!(reply, Some(Reply::Series { id: 2, .. } | Reply::Failed { id: 2, .. })));
    }
}
