//! What the page and its worker say to each other. A reply carries its request's id, so stale ones can be dropped.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::{AccessSample, Failure, Measured, Report, Scenario, Series, SmBlocks, Snapshot, Timeline, Window};

/// A message crosses as its variant's name, which scripts can read, and its bytes. Those are several times quicker to
/// pass than JavaScript objects. Both ends are always of the same build.
pub trait Message: Serialize + DeserializeOwned {
    fn kind(&self) -> &'static str;

    fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).unwrap_or_default()
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }
}

impl Message for Request {
    fn kind(&self) -> &'static str {
        self.into()
    }
}

impl Message for Reply {
    fn kind(&self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, PartialEq, IntoStaticStr, Serialize, Deserialize)]
pub enum Request {
    /// Ends whatever is under way, and runs this.
    Run { id: u32, scenario: Box<Scenario> },
    /// Asks about the last run that gave a report. An earlier question may then go unanswered.
    Ask { id: u32, question: Question },
    /// Runs these numbered points whenever there is nothing else to do, in place of any earlier ones.
    Sweep { id: u32, points: Vec<(u32, Scenario)> },
    /// Ends the run that is under way, without a reply.
    Cancel,
}

/// What a report leaves out, because there would be too much of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Question {
    Series(Window),
    Timeline(Window),
    Snapshot {
        sm: u32,
        cycle: u64,
    },
    Blocks,
    /// By the index of its instruction.
    Access(u32),
    /// Scalars of a buffer after the launch.
    Contents {
        name: String,
        first: u64,
        count: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Series(Series),
    Timeline(Series, Timeline),
    Snapshot(Snapshot),
    Blocks(Vec<SmBlocks>),
    Access(Option<AccessSample>),
    Contents(Vec<f64>),
    /// With the cause.
    Refused(String),
}

/// Each `done` goes from 0 to 1.
#[derive(Clone, Debug, PartialEq, IntoStaticStr, Serialize, Deserialize)]
pub enum Reply {
    /// The worker has loaded, and listens.
    Ready,
    Progress {
        id: u32,
        done: f64,
    },
    Report {
        id: u32,
        report: Box<Report>,
    },
    Failed {
        id: u32,
        failure: Failure,
    },
    Replaying {
        id: u32,
        done: f64,
    },
    Answer {
        id: u32,
        question: Question,
        answer: Answer,
    },
    /// A point of the sweep is under way.
    Sweeping,
    Point {
        id: u32,
        number: u32,
        result: Result<Measured, String>,
    },
}
