//! What the page and its worker say to each other. A reply carries its request's id, so stale ones can be dropped.

use serde::{Deserialize, Serialize};

use crate::{Failure, Report, Scenario, Series, Window};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Ends whatever is under way, and runs this.
    Run { id: u32, scenario: Box<Scenario> },
    /// Replays part of the last run that gave a report. It ends an earlier zoom, but no run.
    Zoom { id: u32, window: Window },
    /// Ends whatever is under way, without a reply.
    Cancel,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// The worker has loaded, and listens.
    Ready,
    /// `done` goes from 0 to 1.
    Progress {
        id: u32,
        done: f64,
    },
    Report {
        id: u32,
        report: Box<Report>,
    },
    Series {
        id: u32,
        series: Series,
    },
    Failed {
        id: u32,
        failure: Failure,
    },
}
