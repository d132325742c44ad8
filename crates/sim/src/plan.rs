//! Which blocks to time, and how to get from them to the whole launch. Nothing else extrapolates.

use warpscope_gpu::Card;
use warpscope_model::{Counters, Coverage, WarpState, sort_by_rank};

use crate::limits::{DEFAULT_WARP_LIMIT, EXACT_WARP_LIMIT};
use crate::sharing::Others;
use crate::survey::Survey;
use crate::timing::{Machine, Model, Schedule, TimedSm};

/// A launch of up to this many warp instructions runs whole, and a sample aims at no more.
const BUDGET: f64 = 300_000.0;
/// A sample of uneven blocks may be this much larger.
const UNEVEN_BUDGET: f64 = 2.0 * BUDGET;
/// With more blocks on each SM than this, one more or less makes no class of its own.
const FEW_BLOCKS: u64 = 12;
/// A sample that is much smaller than this is repeated, up to so many times.
const REPEAT_BUDGET: f64 = 100_000.0;
const MOST_COPIES: u64 = 4;
/// The waves that are timed of a grid that has more. Timing more than these gains no accuracy.
const LEAST_WAVES: u64 = 2;
const MOST_WAVES: u64 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plan {
    /// Times a sample of the blocks, unless the launch is small.
    #[default]
    Default,
    /// Times every block on every SM.
    Exact,
}

impl Plan {
    pub(crate) fn warp_limit(self) -> u64 {
        match self {
            Self::Default => DEFAULT_WARP_LIMIT,
            Self::Exact => EXACT_WARP_LIMIT,
        }
    }

    /// How many accesses to shared memory are checked for mistakes, in the first block and in the last.
    pub(crate) fn patience(self) -> u64 {
        match self {
            Self::Default => 5_000,
            Self::Exact => 100_000,
        }
    }
}

/// A schedule, and what it leaves out.
#[derive(Clone, Debug)]
pub struct Sampling {
    pub schedule: Schedule,
    pub expected_work: f64,
    blocks: u64,
    /// Where each SM has more waves than are timed: the counts of dispatched blocks between which the run is steady.
    steady: Option<[u64; 2]>,
    snapshots: Vec<Counters>,
    blocks_communicate: bool,
}

impl Sampling {
    pub fn new(plan: Plan, survey: &Survey, model: &Model) -> Self {
        let (blocks, cost) = (survey.executor.kernel.grid.count(), survey.mean_cost());
        let (sms, resident) = (blocks.min(model.card.sms().into()), u64::from(model.occupancy.blocks_per_sm));
        let whole =
            Schedule { sms: vec![TimedSm { weight: 1.0, quota: u64::MAX }; sms as usize], sample: None, others: None };
        let whole = Self {
            schedule: whole,
            expected_work: cost * blocks as f64,
            blocks,
            steady: None,
            snapshots: Vec::new(),
            blocks_communicate: false,
        };
        if plan == Plan::Exact || whole.expected_work <= BUDGET || survey.waits_for_others {
            return whole;
        }

        let (most, with_most) = (blocks.div_ceil(sms), (blocks - 1) % sms + 1);
        let budget = if survey.is_uneven() { UNEVEN_BUDGET } else { BUDGET };
        let waves = ((budget / cost) as u64 / resident).clamp(LEAST_WAVES, MOST_WAVES);
        let cut_short = waves * resident + most % resident;
        let affordable_sms = ((budget / cost) as u64 / most).min(sms);
        // What one SM does is partly chance, so a sample of light blocks is repeated on several.
        let copies = |blocks: u64| ((REPEAT_BUDGET / cost) as u64 / blocks).clamp(1, MOST_COPIES.min(sms.div_ceil(2)));
        let alike =
            |copies: u64, sms: f64, quota| vec![TimedSm { weight: sms / copies as f64, quota }; copies as usize];
        let (timed_sms, count, steady) = if cut_short < most {
            let (copies, start) = (copies(cut_short), cut_short - resident * (waves - 2).max(1));
            (alike(copies, sms as f64, u64::MAX), copies * cut_short, Some([copies * start, copies * cut_short]))
        } else if survey.is_uneven() && affordable_sms >= 2 && most > 2 {
            (alike(affordable_sms, sms as f64, u64::MAX), (affordable_sms * blocks + sms / 2) / sms, None)
        } else if most <= FEW_BLOCKS && with_most < sms {
            let copies = copies(2 * most - 1).min(with_most).min(sms - with_most);
            let classes = [(with_most, most), (sms - with_most, most - 1)];
            (classes.map(|(sms, quota)| alike(copies, sms as f64, quota)).concat(), copies * (2 * most - 1), None)
        } else {
            (alike(copies(most), blocks as f64 / most as f64, most), copies(most) * most, None)
        };
        if count >= blocks {
            return whole;
        }
        let others = Others::new(survey, &model.card, count, sms * resident);
        let schedule =
            Schedule { sms: timed_sms, sample: Some(draw(survey, count, blocks).into()), others: Some(others) };
        Self {
            schedule,
            expected_work: cost * count as f64,
            steady,
            blocks_communicate: survey.blocks_communicate(),
            ..whole
        }
    }

    /// Keeps the counters at both ends of the steady stretch.
    pub fn observe(&mut self, machine: &Machine) {
        let next = self.steady.and_then(|ends| ends.get(self.snapshots.len()).copied());
        if next.is_some_and(|dispatched| machine.dispatched() >= dispatched) {
            self.snapshots.push(machine.counters());
        }
    }

    pub fn coverage(&self, machine: &Machine, sms: u32) -> Coverage {
        let given = machine.given().next().unwrap_or(0);
        Coverage {
            blocks: self.blocks,
            timed_blocks: machine.dispatched(),
            timed_sms: self.schedule.sms.len() as u32,
            overview_blocks: if self.steady.is_some() { self.blocks.div_ceil(sms.into()) } else { given },
            overview_timed_blocks: given,
            blocks_communicate: self.blocks_communicate,
        }
    }

    /// The counters of the whole launch, without its overhead.
    pub fn extrapolate(&self, machine: &Machine, card: &Card) -> Counters {
        let timed = machine.counters();
        let represented: f64 =
            machine.given().zip(&self.schedule.sms).map(|(given, sm)| given as f64 * sm.weight).sum();
        let factor = self.blocks as f64 / represented;
        let mut whole = timed.clone();
        if self.schedule.sample.is_some() {
            whole.add(&timed, factor - 1.0);
        }
        if let [start, end] = self.snapshots.as_slice()
            && end.executed() > start.executed()
        {
            // The waves that were left out take the time of the steady ones, not that of the start and the tail.
            let repeats = timed.executed() * (factor - 1.0) / (end.executed() - start.executed());
            let mut longer = timed;
            longer.add(end, repeats);
            longer.add(start, -repeats);
            wait_for_the_busiest(&mut longer, &whole, card);
            whole = with_times_of(longer, whole);
        }
        whole.eligible_histogram[0] = whole.total(|scheduler| scheduler.active_cycles - scheduler.issue_cycles);
        whole
    }
}

/// A short stretch can look faster than its busiest unit allows, by filling that unit's queue. A whole launch cannot.
fn wait_for_the_busiest(times: &mut Counters, work: &Counters, card: &Card) {
    let memory = &work.memory;
    let dram = (memory.dram_bytes_read + memory.dram_bytes_written)
        / card.bytes_per_cycle(card.dram_gbps() * card.dram_efficiency());
    let of_sms = work.pipe_cycles.values().fold(memory.l1_cycles, |most, &cycles| most.max(cycles));
    let stretch = (dram.max(memory.l2_cycles) / times.elapsed_cycles).max(of_sms / times.sm_active_cycles).max(1.0);
    let of_schedulers =
        times.schedulers.iter_mut().flat_map(|scheduler| [&mut scheduler.active_cycles, &mut scheduler.warp_cycles]);
    let of_gpu = [&mut times.elapsed_cycles, &mut times.sm_active_cycles, &mut times.busiest_sm_active_cycles];
    of_schedulers.chain(of_gpu).for_each(|cycles| *cycles *= stretch);
}

/// The counts of `work` with the times of `times`. A stall is booked when it begins, so those of a stretch of a run
/// need not quite add up to its warp cycles; they are scaled so that they do.
fn with_times_of(times: Counters, work: Counters) -> Counters {
    let (issuing, eligible) = (times.total(|s| s.issue_cycles), times.total(|s| s.eligible_warp_cycles));
    let stalled: f64 =
        WarpState::ALL.iter().filter(|state| !state.is_eligible()).map(|&state| times.state(state)).sum();
    let ratio = |wanted: f64, booked: f64| if booked > 0.0 { wanted / booked } else { 0.0 };
    let selected = ratio(issuing, work.state(WarpState::Selected));
    let passed_over = ratio(eligible - issuing, times.state(WarpState::NotSelected));
    let stalls = ratio(times.total(|s| s.warp_cycles) - eligible, stalled);
    let mut instructions = work.instructions;
    for (instruction, timed) in instructions.iter_mut().zip(&times.instructions) {
        instruction.caused_stalls = timed.caused_stalls * stalls;
        instruction.states = instruction.states.map(|state, cycles| match state {
            WarpState::Selected => cycles * selected,
            WarpState::NotSelected => timed.states[state] * passed_over,
            _ => timed.states[state] * stalls,
        });
    }
    Counters {
        instructions,
        memory: work.memory,
        pipe_cycles: work.pipe_cycles,
        warps_launched: work.warps_launched,
        ..times
    }
}

/// `count` blocks from across the grid, in order. Uneven ones are drawn from those surveyed, so that their costs are
/// spread as in the whole grid.
fn draw(survey: &Survey, count: u64, blocks: u64) -> Vec<u64> {
    let mut by_cost: Vec<_> = survey.spread().filter_map(|visit| Some((visit.cost?, visit.number))).collect();
    sort_by_rank(&mut by_cost, |&(_, number)| number);
    sort_by_rank(&mut by_cost, |&(cost, _)| cost);
    by_cost.dedup();
    let place = |stratum: u64, within: f64, size: u64| {
        (((stratum as f64 + within) * size as f64 / count as f64) as u64).min(size - 1)
    };
    let mut drawn: Vec<_> = if survey.is_uneven() && by_cost.len() as u64 >= count {
        (0..count).map(|stratum| by_cost[place(stratum, 0.5, by_cost.len() as u64) as usize].1).collect()
    } else {
        (0..count).map(|stratum| place(stratum, (0.3 + 0.618_034 * stratum as f64).fract(), blocks)).collect()
    };
    drawn.sort_unstable();
    drawn
}
