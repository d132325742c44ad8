//! Why each warp of an SM is in its state, in one cycle.

use warpscope_gpu::{Figure, Policy};
use warpscope_isa::{Class, File, Instruction, Program, Register};
use warpscope_model::{
    Cause, Gate, Issue, Level, Need, Preference, Produced, SchedulerNow, Snapshot, WarpNow, WarpState, sort_by_rank,
};

use super::model::NO_SCOREBOARD;
use super::sm::Sm;
use super::tracer::{Past, Tracer};
use super::waits::Hold;
use super::{Cycle, Model, Slots};
use crate::execute::each_bit;

struct Inquiry<'a> {
    sm: &'a Sm,
    pasts: &'a [Vec<Past>],
    holds: &'a [Hold],
    now: Cycle,
    picks: Slots,
    model: &'a Model,
    code: &'a [Instruction],
}

type Answer = (Cause, Option<Figure>);

impl Sm {
    /// The first cycle of the tracer's window, in which `picks` are about to issue.
    pub fn snapshot(&self, tracer: &Tracer, picks: Slots, model: &Model, program: &Program) -> Snapshot {
        let now = tracer.window.start;
        let inquiry = Inquiry {
            sm: self,
            pasts: &tracer.pasts,
            holds: &tracer.holds,
            now,
            picks,
            model,
            code: &program.instructions,
        };
        let mut gates: Vec<_> =
            model.instructions.iter().map(|timed| timed.gate).filter(|&gate| gate != Gate::Open).collect();
        sort_by_rank(&mut gates, |&gate| gate as u64);
        gates.dedup();
        let schedulers = self.schedulers.iter().map(|scheduler| SchedulerNow {
            slots: each_bit(scheduler.slots)
                .map(|index| (self.active() >> index & 1 == 1).then(|| inquiry.warp(index)))
                .collect(),
            gates: gates.iter().map(|&gate| scheduler.gate_now(gate, now)).collect(),
        });
        let mut in_flight: Vec<_> = each_bit(self.active()).flat_map(|index| inquiry.in_flight(index)).collect();
        sort_by_rank(&mut in_flight, |load| load.issue.cycle);
        Snapshot { sm: tracer.window.sm, cycle: now, schedulers: schedulers.collect(), in_flight }
    }
}

impl Inquiry<'_> {
    fn warp(&self, index: usize) -> WarpNow {
        let (sm, slot) = (self.sm, &self.sm.slots[index]);
        let (state, end) = sm.state(index, &self.holds[index], self.now, self.picks);
        let (scheduler, until, last) =
            (&sm.schedulers[slot.scheduler.into()], end.unwrap_or(self.now), self.last(index));
        let names = |slots: Slots| each_bit(slots).map(|other| sm.name(other)).collect();
        let finishing = |figure| (Cause::Finishing { last, until }, Some(figure));
        let (cause, figure) = match state {
            WarpState::Selected => (
                Cause::Issues { eligible: sm.eligible_of(slot.scheduler.into(), self.now).count_ones(), paired: false },
                None,
            ),
            WarpState::NotSelected => self.passed_over(index),
            WarpState::Wait | WarpState::Sleeping => self.stall_count(index, until),
            WarpState::LongScoreboard | WarpState::ShortScoreboard => self.scoreboard(index),
            WarpState::MathPipeThrottle | WarpState::MioThrottle | WarpState::LgThrottle | WarpState::TexThrottle => {
                (Cause::Gate { gate: slot.gate, until }, capacity_of(slot.gate))
            }
            WarpState::Barrier => {
                let block = &sm.blocks[usize::from(slot.block)];
                let missing = if end.is_none() { block.slots & !block.at_barrier & !sm.leaving } else { 0 };
                (Cause::Barrier { missing: names(missing), until: end }, end.map(|_| Figure::barrier_latency))
            }
            WarpState::Membar => finishing(Figure::fence_latency),
            WarpState::BranchResolving if until == self.holds[index].stall + self.model.costs.converge => {
                finishing(Figure::converge_latency)
            }
            WarpState::BranchResolving => finishing(Figure::branch_latency),
            WarpState::Drain => finishing(Figure::drain_latency),
            WarpState::NoInstruction => {
                let line = self.model.instructions[slot.at as usize].line;
                let figure = match slot.executed {
                    0 if sm.fetch.arrival(line) == until => Figure::first_fetch_latency,
                    _ if sm.fetch.arrival(line) == until => Figure::fetch_latency,
                    0 => Figure::warp_interval,
                    _ => Figure::refetch_latency,
                };
                (Cause::Fetch { last: (slot.executed > 0).then_some(last), until }, Some(figure))
            }
            WarpState::ImcMiss => {
                let figure = match self.model.instructions[slot.at as usize].reads_variables {
                    _ if until == sm.fetch.parameters_near => Figure::first_constant_latency,
                    true => Figure::fetch_latency,
                    false => Figure::parameter_latency,
                };
                (Cause::Constant { until }, Some(figure))
            }
            WarpState::DispatchStall => {
                let issue = self.last(scheduler.last.slot);
                let timed = &self.model.instructions[issue.instruction as usize];
                let figure = match timed.gate {
                    gate if gate.is_queue() => Figure::replays,
                    Gate::Open if timed.second_pass > 0 => Figure::branch_dispatch,
                    _ if timed.second_pass > 0 => Figure::imad_rate,
                    _ => Figure::register_banks,
                };
                (Cause::Dispatch { by: sm.name(scheduler.last.slot), issue, until }, Some(figure))
            }
            WarpState::AllocationStall => {
                (Cause::Seat { seated: names(sm.seated & scheduler.slots) }, Some(Figure::issue_pool))
            }
        };
        let (instruction, lanes) =
            if sm.leaving >> index & 1 == 1 { (last.instruction, last.lanes) } else { (slot.at, slot.lanes) };
        WarpNow { name: sm.name(index), instruction, lanes, state, cause, figure }
    }

    /// What the slot's present warp has issued lately, the latest first.
    fn recent(&self, index: usize) -> impl Iterator<Item = &Past> + Clone {
        self.pasts[index].iter().rev().take(self.sm.slots[index].executed.min(u32::MAX.into()) as usize)
    }

    /// Only a warp that was at a barrier when the replay began has no past, and that one came there in a straight line.
    fn last(&self, index: usize) -> Issue {
        let slot = &self.sm.slots[index];
        let before = Issue { cycle: slot.last_issue, instruction: slot.at.saturating_sub(1), lanes: slot.lanes };
        self.recent(index).next().map_or(before, |past| past.issue)
    }

    fn passed_over(&self, index: usize) -> Answer {
        let (slot, scheduler) = (&self.sm.slots[index], &self.sm.schedulers[self.sm.slots[index].scheduler.into()]);
        let winner = (self.picks & scheduler.slots).trailing_zeros() as usize;
        let because = match self.model.card.policy() {
            Policy::RoundRobin => Preference::NextInTurn,
            _ if scheduler.last.greedy && scheduler.last.slot == winner => Preference::Greedy,
            Policy::OldestBlock if self.sm.slots[winner].block == slot.block => Preference::WaitedLonger,
            Policy::OldestBlock => Preference::OlderBlock,
            Policy::GreedyOldest => Preference::Older,
            Policy::GreedyYoungest => Preference::Younger,
        };
        (Cause::PassedOver { winner: self.sm.name(winner), because }, Some(Figure::policy))
    }

    /// A stall count names no register, so this looks for the last source of the next instruction to be finished.
    fn stall_count(&self, index: usize, until: Cycle) -> Answer {
        let next = self.code.get(self.sm.slots[index].at as usize).filter(|_| self.sm.leaving >> index & 1 == 0);
        let writer = |register| {
            let writes = |past: &&Past| self.instruction(past).writes().any(|written| written == register);
            Some((register, self.recent(index).find(writes)?))
        };
        let figure = |register: Register, past: &Past| match register.file {
            File::Predicate if next.is_some_and(|next| next.guard.register() == Some(register)) => {
                Some(Figure::predicate_latency)
            }
            _ => latency_of(self.instruction(past).class()),
        };
        let ready_at = |&(register, past): &(_, &Past)| {
            let latency = figure(register, past).map_or(0, |figure| self.model.card.value(figure) as Cycle);
            past.done.max(past.issue.cycle + latency)
        };
        let writers = next.into_iter().flat_map(Instruction::reads).filter_map(writer);
        let is_fixed =
            |past: &Past| self.model.instructions[past.issue.instruction as usize].write_scoreboard == NO_SCOREBOARD;
        let latest = writers.filter(|found| is_fixed(found.1) && ready_at(found) >= self.now).max_by_key(ready_at);
        let needs = latest.map(|(register, past)| Need { register: register.to_string(), producer: past.issue });
        (
            Cause::StallCount { last: self.last(index), needs, until },
            latest.and_then(|(register, past)| figure(register, past)),
        )
    }

    fn scoreboard(&self, index: usize) -> Answer {
        let slot = &self.sm.slots[index];
        let (held, next) = (self.holds[index].scoreboard, &self.code[slot.at as usize]);
        let (source, executions) = (
            &self.code[held.producer as usize],
            self.recent(index).filter(|past| past.issue.instruction == held.producer),
        );
        let awaits_result = source.control.write_scoreboard.is_some_and(|set| next.control.wait_mask >> set & 1 == 1);
        let result = executions.clone().find(|past| awaits_result && past.done == held.until);
        let past = *result.or(executions.clone().next()).expect("a replay starts before all that is under way");
        let register = match result {
            Some(_) => source.writes().find(|&written| next.reads().chain(next.writes()).any(|used| used == written)),
            None => source.reads().find(|&read| next.writes().any(|written| written == read)),
        };
        let figure = match past.level {
            _ if result.is_none() => None,
            Some(Level::L2) => Some(Figure::l2_latency),
            Some(Level::UnderWay | Level::Dram) => Some(Figure::dram_latency),
            Some(Level::Host) => Some(Figure::pcie_latency_ns),
            _ => latency_of(source.class()),
        };
        let producer = Produced { until: held.until, reads_sources: result.is_none(), ..self.produced(index, &past) };
        (Cause::Scoreboard { producer, register: register.map(|register| register.to_string()) }, figure)
    }

    fn in_flight(&self, index: usize) -> impl Iterator<Item = Produced> {
        let is_due = |past: &&Past| {
            past.level.is_some() && past.done > self.now && self.instruction(past).writes().next().is_some()
        };
        self.recent(index).filter(is_due).map(move |past| self.produced(index, past))
    }

    fn produced(&self, index: usize, past: &Past) -> Produced {
        Produced {
            warp: self.sm.name(index),
            issue: past.issue,
            until: past.done,
            reads_sources: false,
            level: past.level,
        }
    }

    fn instruction(&self, past: &Past) -> &Instruction {
        &self.code[past.issue.instruction as usize]
    }
}

fn latency_of(class: Class) -> Option<Figure> {
    Some(match class {
        Class::Alu | Class::Shift | Class::Compare | Class::Fp32 | Class::Imad | Class::WideImad => {
            Figure::math_latency
        }
        Class::Fp16 => Figure::fp16_latency,
        Class::Fp64 => Figure::fp64_latency,
        Class::Xu | Class::Convert64 => Figure::xu_latency,
        Class::Special => Figure::special_latency,
        Class::Constant => Figure::constant_latency,
        Class::Shuffle => Figure::shuffle_latency,
        Class::Shared => Figure::shared_latency,
        Class::Global => Figure::l1_latency,
        Class::Fence => Figure::fence_latency,
        _ => return None,
    })
}

fn capacity_of(gate: Gate) -> Option<Figure> {
    Some(match gate {
        Gate::Alu => Figure::alu_rate,
        Gate::Fma => Figure::fp32_rate,
        Gate::FmaHeavy => Figure::imad_rate,
        Gate::Fp16 => Figure::fp16_rate,
        Gate::Fp64 | Gate::Tex => Figure::fp64_rate,
        Gate::Xu => Figure::xu_rate,
        Gate::Adu => Figure::adu_rate,
        Gate::Mio => Figure::mio_queue,
        Gate::Lg => Figure::lg_queue,
        Gate::Open | Gate::Uniform => return None,
    })
}
