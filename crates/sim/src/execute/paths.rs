//! Divergence: a warp is a set of paths, each an instruction and a mask of lanes.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Path {
    /// The index of its next instruction.
    pub at: u32,
    pub lanes: u32,
}

/// What names a meeting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rendezvous {
    /// A convergence barrier: `BSSY`, `BSYNC` and `BREAK`.
    Register(u8),
    /// The three kinds of entry on the stack of the generations before Volta.
    Sync,
    Break,
    Call,
}

/// Lanes that have agreed to go on together.
#[derive(Clone, Copy, Debug)]
struct Meeting {
    name: Rendezvous,
    expected: u32,
    arrived: u32,
    resume: u32,
}

/// A path that waits for other lanes wherever they are: at a `WARPSYNC`, or at the block's barrier.
#[derive(Clone, Copy, Debug)]
struct Parked {
    path: Path,
    awaited: u32,
    at_barrier: bool,
}

/// How a warp goes on when its running path has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Runs,
    /// All its lanes are at the block's barrier; it stands ready to go on from there.
    AtBarrier,
    Finished,
    /// This path waits for lanes that will never come.
    Stuck(Path),
}

/// A loop that goes round this often while another path is ready lets that one run.
const PATIENCE: u32 = 64;

#[derive(Clone, Debug, Default)]
pub struct Paths {
    pub running: Path,
    /// The lanes that have not exited.
    pub live: u32,
    ready: Vec<Path>,
    meetings: Vec<Meeting>,
    parked: Vec<Parked>,
    laps: u32,
}

impl Paths {
    pub fn restart(&mut self, lanes: u32) {
        (self.running, self.live, self.laps) = (Path { at: 0, lanes }, lanes, 0);
        self.ready.clear();
        self.meetings.clear();
        self.parked.clear();
    }

    /// Sends `lanes` to `target`. If others stay behind, those go first.
    #[inline]
    pub fn jump(&mut self, lanes: u32, target: u32) {
        if lanes == self.running.lanes {
            self.running.at = target;
        } else {
            self.running.lanes &= !lanes;
            self.ready.push(Path { at: target, lanes });
        }
    }

    /// Counts a lap of a loop, so that a spinning path starves no other.
    #[inline]
    pub fn lap(&mut self) {
        if !self.ready.is_empty() {
            self.laps += 1;
            if self.laps.is_multiple_of(PATIENCE) {
                self.ready.insert(0, self.running);
                self.running = self.ready.pop().unwrap_or_default();
            }
        }
    }

    pub fn arrange(&mut self, name: Rendezvous, lanes: u32, resume: u32) {
        if matches!(name, Rendezvous::Register(_)) {
            self.excuse(name, lanes);
        }
        self.meetings.push(Meeting { name, expected: lanes, arrived: 0, resume });
    }

    pub fn excuse(&mut self, name: Rendezvous, lanes: u32) {
        self.meetings.iter_mut().filter(|meeting| meeting.name == name).for_each(|meeting| meeting.expected &= !lanes);
        self.convene();
    }

    /// Stops `lanes` at their innermost meeting of that name. Without one they just go on.
    pub fn arrive(&mut self, name: Rendezvous, lanes: u32) {
        let theirs = |meeting: &Meeting| meeting.name == name && meeting.expected & lanes != 0;
        let Some(position) = self.meetings.iter().rposition(theirs) else { return };
        self.meetings[position + 1..].iter_mut().for_each(|inner| inner.expected &= !lanes);
        let meeting = &mut self.meetings[position];
        meeting.expected |= lanes;
        meeting.arrived |= lanes;
        if matches!(name, Rendezvous::Register(_)) {
            meeting.resume = self.running.at;
        }
        self.running.lanes &= !lanes;
        self.convene();
    }

    pub fn park(&mut self, lanes: u32, awaited: u32, at_barrier: bool) {
        self.running.lanes &= !lanes;
        self.parked.push(Parked { path: Path { at: self.running.at, lanes }, awaited, at_barrier });
    }

    pub fn exit(&mut self, lanes: u32) {
        self.live &= !lanes;
        self.running.lanes &= !lanes;
        self.meetings.iter_mut().for_each(|meeting| meeting.expected &= !lanes);
        self.convene();
    }

    /// Makes a path of each meeting that is complete.
    fn convene(&mut self) {
        self.meetings.retain(|meeting| {
            let complete = meeting.arrived == meeting.expected;
            if complete && meeting.arrived != 0 {
                self.ready.push(Path { at: meeting.resume, lanes: meeting.arrived });
            }
            !complete
        });
    }

    /// Finds the next path to run, once the running one has no lanes left.
    pub fn turn(&mut self) -> Turn {
        let mut turn = Turn::Runs;
        if self.ready.is_empty() && !self.unpark(false) && self.unpark(true) {
            turn = Turn::AtBarrier;
        }
        match self.ready.pop() {
            Some(path) => self.running = path,
            None if self.live == 0 => turn = Turn::Finished,
            None => {
                let met = self.meetings.iter().map(|meeting| Path { at: meeting.resume, lanes: meeting.arrived });
                let mut waiting = self.parked.iter().map(|parked| parked.path).chain(met);
                turn = Turn::Stuck(waiting.find(|path| path.lanes != 0).unwrap_or(self.running));
            }
        }
        turn
    }

    /// Frees the parked paths whose lanes have all come, and joins those that are at the same place.
    fn unpark(&mut self, at_barrier: bool) -> bool {
        let alike = self.parked.iter().filter(|parked| parked.at_barrier == at_barrier);
        let missing = self.live & !alike.fold(0, |lanes, parked| lanes | parked.path.lanes);
        self.parked.retain(|parked| {
            let freed = parked.at_barrier == at_barrier && parked.awaited & missing == 0;
            match self.ready.iter_mut().find(|path| path.at == parked.path.at) {
                Some(path) if freed => path.lanes |= parked.path.lanes,
                None if freed => self.ready.push(parked.path),
                _ => {}
            }
            !freed
        });
        !self.ready.is_empty()
    }
}
