//! An SM's load/store unit with its L1 cache, through which shared and global accesses pass in order.

use warpscope_isa::Abi;
use warpscope_model::Level;

use super::banks::{bank_passes, shared_passes, updates};
use super::cache::{Cache, LINE_BYTES, Piece, SECTOR_BYTES, sector_count};
use super::coalescer::Coalescer;
use super::memory::{Client, MemorySystem, Receipt};
use super::model::{Model, Timed};
use super::server::{Queue, TICKS, Unit, ticks};
use super::tally::Traffic;
use super::{Cycle, SLOTS};
use crate::execute::{Access, Direction, Space};

/// Local memory lies beyond every buffer.
const LOCAL_LINES: u64 = 1 << 50;
/// More lines than this are worth prefetching on the host.
const FEW_LINES: usize = 4;

/// How one instruction went through the unit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Passage {
    /// When it leaves its scheduler's queue, and when the unit starts on it.
    pub dequeued: Cycle,
    pub start: Cycle,
    /// When the unit is done with it, and its sources are free.
    pub end: Cycle,
    /// When its result can be used, or its store is known to have landed.
    pub done: Cycle,
    /// Sectors or wavefronts, and the fewest that could have done.
    pub transactions: (u32, u32),
    pub level: Option<Level>,
    /// How often Kepler would issue it again.
    pub replays: u32,
}

#[derive(Clone, Debug)]
pub struct Lsu {
    pub unit: Unit,
    waiting: Queue,
    /// From when there is room among those waiting.
    room_at: Cycle,
    last_shared: Passage,
    pub l1: Cache,
    fill: Unit,
    /// The sectors that are on their way in.
    misses: Queue,
    outbound: Unit,
    coalescer: Coalescer,
    fill_sector_ticks: u64,
    store_sector_ticks: u64,
    /// The packets of stores that L2 has not taken yet. When they fill the way, loads queue behind the last.
    under_way: Queue,
    last_taken: Cycle,
    /// When each slot's last store leaves. A store right behind it to the same sectors is merged with it.
    store_ends: [Cycle; SLOTS],
    caches_global: bool,
    l1_latency: Cycle,
    shared_latency: Cycle,
}

impl Lsu {
    pub fn new(model: &Model) -> Self {
        let card = &model.card;
        let carved = if card.capability.carve_outs_kb().is_empty() { 0 } else { model.occupancy.shared_config_bytes };
        let sector_ticks = |bytes: u32| ticks(SECTOR_BYTES as f64 / f64::from(bytes));
        Self {
            unit: Unit::default(),
            waiting: Queue::new(card.lsu_queue()),
            room_at: 0,
            last_shared: Passage::default(),
            l1: Cache::new((card.l1_kb() * 1024).saturating_sub(carved).into()),
            fill: Unit::default(),
            misses: Queue::new(card.l1_misses()),
            outbound: Unit::default(),
            coalescer: Coalescer::default(),
            fill_sector_ticks: sector_ticks(card.l1_fill_bytes()),
            store_sector_ticks: sector_ticks(card.l1_store_bytes()),
            under_way: Queue::new(card.store_queue()),
            last_taken: 0,
            store_ends: [0; _],
            caches_global: card.l1_caches_global(),
            l1_latency: card.l1_latency().into(),
            shared_latency: card.shared_latency().into(),
        }
    }

    /// An instruction that touches no memory, such as a shuffle.
    #[inline(always)]
    pub fn pass(&mut self, timed: &Timed, now: Cycle) -> Passage {
        self.enter(timed.ticks.into(), 0, timed.latency.into(), now)
    }

    /// When an instruction starts that follows the shared accesses, but passes the global ones that still wait in their
    /// schedulers' queues.
    #[inline(always)]
    pub fn overtaking(&self, now: Cycle) -> Cycle {
        self.last_shared.start.max(now + self.unit.free_at().saturating_sub(self.room_at.max(now)))
    }

    pub fn overtake(&mut self, timed: &Timed, now: Cycle) -> Passage {
        let (dequeued, start) = (self.last_shared.dequeued.max(now), self.overtaking(now));
        self.unit.take(now, timed.ticks.into());
        Passage { dequeued, start, end: start, done: start + Cycle::from(timed.latency), ..Passage::default() }
    }

    #[inline(always)]
    pub fn enter(&mut self, ticks: u64, further_cycles: Cycle, latency: Cycle, now: Cycle) -> Passage {
        let (dequeued, start) = (self.room_at.max(now), self.unit.take(now, ticks));
        self.room_at = self.waiting.push(start, 1);
        Passage {
            dequeued,
            start,
            end: start + further_cycles,
            done: start + further_cycles + latency,
            ..Passage::default()
        }
    }

    /// Takes the unit for some wavefronts; the result is there `latency` after the last.
    #[inline(always)]
    fn wavefronts(&mut self, count: u32, timed: &Timed, latency: Cycle, now: Cycle, traffic: &mut Traffic) -> Passage {
        traffic.wavefronts += u64::from(count);
        self.enter((u64::from(count) * TICKS).max(timed.ticks.into()), Cycle::from(count) - 1, latency, now)
    }

    #[inline(always)]
    pub fn shared(&mut self, access: &Access, timed: &Timed, now: Cycle, traffic: &mut Traffic) -> Passage {
        let (passes, ideal) = shared_passes(access);
        let counts = &mut traffic.shared[usize::from(access.direction != Direction::Load)];
        (counts.requests, counts.units, counts.excess) =
            (counts.requests + 1, counts.units + u64::from(passes), counts.excess + u64::from(passes - ideal));
        self.last_shared = Passage {
            transactions: (passes, ideal),
            level: Some(Level::Shared),
            replays: passes - 1,
            ..self.wavefronts(passes, timed, self.shared_latency, now, traffic)
        };
        self.last_shared
    }

    /// `warp` numbers the slots of all SMs, and so tells this warp's local memory from every other's.
    #[inline(never)]
    pub fn global(
        &mut self,
        access: &Access,
        timed: &Timed,
        now: Cycle,
        warp: u64,
        client: &mut Client,
        memory: &mut MemorySystem,
    ) -> Passage {
        let is_local = access.space == Space::Local;
        let passes = if is_local {
            self.coalescer.local(access, LOCAL_LINES + warp * u64::from(Abi::MAX_LOCAL_BYTES) / 4);
            self.coalescer.pieces.len() as u32
        } else {
            self.coalescer.global(access);
            if self.coalescer.pieces.len() > FEW_LINES {
                for piece in &self.coalescer.pieces {
                    self.l1.prefetch(piece.line);
                    memory.l2.prefetch(piece.line);
                }
            }
            self.coalescer.with_tag_passes(bank_passes(access).0)
        };
        let ((sectors, ideal), lines) = (self.coalescer.sectors(access), self.coalescer.pieces.len());
        let counts = match access.direction {
            _ if is_local => &mut client.traffic.local,
            direction => &mut client.traffic.global[direction as usize],
        };
        (counts.requests, counts.units) = (counts.requests + 1, counts.units + u64::from(sectors));
        if !is_local && access.direction != Direction::Load {
            client.traffic.bytes_written += u64::from(access.lanes() * access.bytes);
        }

        // Unlike shared memory, L1 gives each lane one word in a pass, even where they all read the same.
        let least = (access.lanes() * access.bytes).div_ceil(LINE_BYTES as u32);
        let mut passage = self.wavefronts(passes.max(least), timed, self.l1_latency, now, client.traffic);
        passage.transactions = (sectors, ideal);
        passage.replays = lines as u32 - 1;
        let slot = (warp % SLOTS as u64) as u8;
        let follows_store = now <= self.store_ends[usize::from(slot)];
        for position in 0..lines {
            let piece = self.coalescer.pieces[position];
            let done = match access.direction {
                Direction::Load => self.load(piece, is_local, passage.start, client, memory),
                Direction::Store => {
                    let line = self.l1.entry(piece.line);
                    client.traffic.l1_sectors += sector_count(piece.sectors);
                    client.traffic.l1_hit_sectors += sector_count(piece.sectors & (line.valid | line.stored));
                    line.stored |= if self.caches_global || is_local { piece.sectors } else { 0 };
                    line.valid |= if self.caches_global || is_local { piece.whole } else { 0 };
                    let merged = if follows_store && line.writer == slot { line.dirty } else { 0 };
                    (line.dirty, line.writer) = (piece.sectors, slot);
                    let piece = Piece { sectors: piece.sectors & !merged, whole: piece.whole & !merged, ..piece };
                    self.send(piece.store_packets(), passage.start, |sent| memory.write(client, piece, sent))
                }
                Direction::Atomic => {
                    let updates = updates(access, piece);
                    self.send(updates.passes.into(), passage.start, |sent| memory.update(client, piece, updates, sent))
                }
            };
            passage.done = passage.done.max(done);
        }
        passage.level = Some(client.deepest);
        if access.direction != Direction::Load {
            passage.end = passage.end.max(self.unit.free_at());
            self.store_ends[usize::from(slot)] = passage.end;
        }
        passage
    }

    #[inline(always)]
    fn load(
        &mut self,
        piece: Piece,
        is_local: bool,
        now: Cycle,
        client: &mut Client,
        memory: &mut MemorySystem,
    ) -> Cycle {
        let line = self.l1.entry(piece.line);
        let missing = if self.caches_global || is_local { piece.sectors & !line.valid } else { piece.sectors };
        client.traffic.l1_sectors += sector_count(piece.sectors);
        client.traffic.l1_hit_sectors += sector_count(piece.sectors & !missing);
        let ready = line.ready_at(piece.sectors & !missing);
        if ready > now + self.l1_latency {
            client.reach(Level::UnderWay);
        }
        if missing == 0 {
            return ready;
        }
        // The port that brings the sectors in is booked when they are asked for, and at least a cycle for each line.
        let asked = self.fill.take(now, (sector_count(missing) * self.fill_sector_ticks).max(TICKS));
        let arrival = memory.read(client, Piece { sectors: missing, ..piece }, asked.max(self.last_taken));
        line.expect(missing, now, arrival);
        self.unit.hold_until(self.misses.push(arrival, sector_count(missing)));
        ready.max(arrival)
    }

    /// Sends packets to L2, and returns when its answer comes. The unit waits for the port, and for room on the way.
    #[inline(always)]
    fn send(&mut self, packets: u64, now: Cycle, deliver: impl FnOnce(Cycle) -> Receipt) -> Cycle {
        if packets == 0 {
            return now;
        }
        let sent = self.outbound.take(now, packets * self.store_sector_ticks);
        let Receipt { taken, answered } = deliver(sent);
        let room_at = self.under_way.push(taken, packets);
        self.unit.hold_until(sent.max(room_at));
        if room_at > sent {
            self.last_taken = taken;
        }
        answered
    }
}
