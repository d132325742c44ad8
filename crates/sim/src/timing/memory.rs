//! What all SMs share: L2, DRAM and the link to the host.

use warpscope_gpu::Card;
use warpscope_model::Level;

use super::banks::Updates;
use super::cache::{Cache, LINE_BYTES, Piece, SECTOR_BYTES, sector_count};
use super::server::{Moment, Server};
use super::tally::Traffic;
use super::{Cycle, fraction, scramble};
use crate::execute::{Direction, locate};
use crate::sharing::{Others, Supply};

/// JEDEC's interval between refreshes, in ns, at the temperature of a working GPU.
const REFRESH_INTERVAL_NS: f64 = 1950.0;
/// Addresses change between the halves of a split L2 in pieces of this many lines.
const PARTITION_LINES: u64 = 32;
/// This many consecutive lines lie in one bank of DRAM.
const BANK_LINES: u64 = 8;
/// DRAM's load is averaged over about this many cycles.
const LOAD_MEMORY: f64 = 512.0;
/// Beyond this load, waits come from the backlog and no longer from chance.
const MAX_RANDOM_LOAD: f64 = 0.8;

/// A split L2 keeps a copy of what an SM reads from the far half, so it holds less.
pub fn effective_l2_bytes(card: &Card) -> u64 {
    let bytes = u64::from(card.l2_kb()) * 1024;
    if card.l2_far_latency() > 0 { bytes * 2 / 3 } else { bytes }
}

/// For how long one packet takes all of L2. It carries some sectors to an SM, or one from it.
pub fn l2_packet_cycles(card: &Card) -> f64 {
    f64::from(card.l2_read_sectors()) * SECTOR_BYTES as f64 / card.bytes_per_cycle(card.l2_gbps())
}

/// The SM that makes a request.
pub struct Client<'a> {
    /// The half of L2 that it is attached to.
    pub side: u64,
    /// How many SMs it stands for.
    pub weight: f64,
    pub block: u64,
    pub moment: Moment,
    /// The instructions that its warp has executed, and the foremost warp on the SM.
    pub progress: (u64, u64),
    pub traffic: &'a mut Traffic,
    /// The farthest that its access has had to go.
    pub deepest: Level,
}

impl Client<'_> {
    /// The share of the run by which its warp lags.
    fn behind(&self) -> f64 {
        1.0 - self.progress.0 as f64 / self.progress.1 as f64
    }

    #[inline(always)]
    pub fn reach(&mut self, level: Level) {
        self.deepest = self.deepest.max(level);
    }
}

/// When L2 takes a store or an atomic, and when its answer reaches the SM.
pub struct Receipt {
    pub taken: Cycle,
    pub answered: Cycle,
}

#[derive(Clone, Debug)]
pub struct MemorySystem {
    pub l2: Cache,
    /// Once L2 has taken in this many lines it is full, and every sector that is written pushes one out to DRAM.
    full_after: u64,
    lines_taken_in: u64,
    /// In a sampled run: the blocks that are not timed.
    pub others: Option<Others>,
    pinned: Vec<bool>,
    /// The start of the SMs' present turn.
    turn: Cycle,
    crossbar: Server,
    slices: Vec<Server>,
    dram: Server,
    host_reads: Server,
    host_writes: Server,
    /// Cycles of work given to DRAM in this turn, and its share of the time before, fading with age.
    recent_dram_work: f64,
    dram_load: f64,
    /// The mean wait for a bank at the present load.
    bank_wait: f64,
    figures: Figures,
}

/// In cycles; those of a sector are the time for which it takes the resource.
#[derive(Clone, Copy, Debug)]
struct Figures {
    l2_latency: Cycle,
    far_latency: Cycle,
    dram_latency: Cycle,
    host_latency: Cycle,
    write_back: Cycle,
    l2_packet: f64,
    dram_sector: f64,
    dram_write_cost: f64,
    host_sector: f64,
    atomic: f64,
    /// Of integers and of floats.
    atomic_latency: [f64; 2],
    refresh: f64,
    refresh_interval: f64,
    conflict: f64,
    burst_sectors: u32,
    /// The packets that carry 0 to 4 sectors of a line.
    read_packets: [u64; 5],
}

impl MemorySystem {
    /// `sm_share` of the SMs and `block_share` of the blocks are timed.
    pub fn new(card: &Card, pinned: Vec<bool>, sm_share: f64, block_share: f64, others: Option<Others>) -> Self {
        let sector_cycles = |gbps| SECTOR_BYTES as f64 / card.bytes_per_cycle(gbps);
        let (refresh, refresh_interval) =
            (card.cycles_from_ns(card.dram_refresh_ns()), card.cycles_from_ns(REFRESH_INTERVAL_NS));
        let mean_extra = f64::from(card.l2_far_latency()) / 2.0 + refresh * refresh / refresh_interval / 2.0;
        let l2_bytes = effective_l2_bytes(card) as f64;
        Self {
            l2: Cache::new((l2_bytes * sm_share) as u64),
            full_after: (l2_bytes * block_share) as u64 / LINE_BYTES,
            lines_taken_in: 0,
            others,
            pinned,
            turn: 0,
            crossbar: Server::default(),
            slices: vec![Server::default(); card.l2_slices() as usize],
            dram: Server::default(),
            host_reads: Server::default(),
            host_writes: Server::default(),
            recent_dram_work: 0.0,
            dram_load: 0.0,
            bank_wait: 0.0,
            figures: Figures {
                l2_latency: card.l2_latency().into(),
                far_latency: card.l2_far_latency().into(),
                dram_latency: (f64::from(card.dram_latency()) - mean_extra).max(1.0) as Cycle,
                host_latency: card.cycles_from_ns(card.pcie_latency_ns()) as Cycle,
                write_back: card.cycles_from_ns(card.write_back_ns()) as Cycle,
                l2_packet: l2_packet_cycles(card),
                dram_sector: sector_cycles(card.dram_gbps() * card.dram_efficiency()),
                dram_write_cost: card.dram_write_cost(),
                host_sector: sector_cycles(card.pcie_gbps()),
                atomic: card.atomic_cycles(),
                atomic_latency: [card.atomic_int_latency(), card.atomic_float_latency()],
                refresh,
                refresh_interval,
                conflict: card.cycles_from_ns(card.dram_conflict_ns()),
                read_packets: [0, 1, 2, 3, 4].map(|sectors: u64| sectors.div_ceil(card.l2_read_sectors().into())),
                burst_sectors: (card.dram_burst() / SECTOR_BYTES as u32).next_power_of_two(),
            },
        }
    }

    pub fn start_turn(&mut self, start: Cycle) {
        let cycles = (start - self.turn).max(1) as f64;
        let (latest, kept) = (std::mem::take(&mut self.recent_dram_work) / cycles, libm::exp(-cycles / LOAD_MEMORY));
        self.dram_load = kept * self.dram_load + (1.0 - kept) * latest;
        let load = self.dram_load.clamp(0.0, MAX_RANDOM_LOAD);
        self.bank_wait = self.figures.conflict * load / (1.0 - load);
        self.turn = start;
    }

    /// When the last store or atomic has been taken.
    pub fn idle_at(&self) -> Cycle {
        self.slices.iter().chain([&self.crossbar, &self.host_writes]).map(Server::idle_at).max().unwrap_or(0)
    }

    /// When sectors that leave an SM `now` can be used there.
    #[inline]
    pub fn read(&mut self, client: &mut Client, piece: Piece, now: Cycle) -> Cycle {
        let start = self.cross(client, piece, self.read_packets(piece.sectors), now);
        if self.is_pinned(piece.line) {
            return self.use_host(client, piece, Direction::Load, start) + self.figures.host_latency;
        }
        let mut line = self.l2.peek(piece.line);
        let is_far = scramble(piece.line / PARTITION_LINES) >> 40 & 1 != client.side;
        let detour = if is_far && piece.sectors & !line.copied != 0 { self.figures.far_latency } else { 0 };
        let (missing, hit) = (piece.sectors & !line.valid, start + self.figures.l2_latency);
        client.traffic.l2_hit_sectors += sector_count(piece.sectors);
        let mut ready = hit + detour;
        let way_back = if is_far { self.figures.far_latency } else { 0 };
        if line.ready_at(piece.sectors) + way_back > ready {
            // Another SM's request may be booked far ahead; this one would then have gone first.
            let unaided = self.dram.free_at(client.moment).max(start);
            let arrival = line.ready_at(piece.sectors).min(unaided + self.dram_latency(piece.line, unaided));
            ready = ready.max(arrival + way_back);
        }
        if ready > hit + detour {
            client.reach(Level::UnderWay);
        }
        if missing != 0 {
            let fetched = self.bursts(missing) & !line.valid;
            let supply = self.others.as_mut().map_or(Supply::Nobody, |others| {
                others.supply(piece.line, fetched, client.block, now, client.behind())
            });
            let (own, lead) = match supply {
                // It takes no room in this SM's share of L2, and has been to both halves.
                Supply::Present => return hit,
                Supply::Ahead(lead) => (0, lead),
                Supply::Beside(lead) => {
                    (0, lead.max(self.figures.dram_latency.saturating_sub(self.figures.l2_latency) / 2))
                }
                Supply::Nobody => (fetched, 0),
            };
            self.lines_taken_in += u64::from(own != 0 && line.valid == 0);
            client.traffic.dram_read_sectors += sector_count(own);
            client.traffic.l2_hit_sectors -= sector_count(own & missing);
            // What comes in from the far half is written to its slice, and again to the copy in this one.
            let fills = self.dram_packets(own) * (1 + u64::from(detour > 0));
            self.occupy(client, fills, start);
            let start = self.use_dram(client, sector_count(own) as f64, start);
            let arrival = (start + self.dram_latency(piece.line, start)).saturating_sub(lead);
            line.expect(fetched, now, arrival);
            ready = hit.max(arrival + detour);
            if ready > hit + detour {
                client.reach(if own == 0 { Level::UnderWay } else { Level::Dram });
            }
        }
        line.copied |= if is_far { self.bursts(piece.sectors) } else { 0 };
        *self.l2.entry(piece.line) = line;
        ready
    }

    /// Stores sectors that leave an SM `now`.
    #[inline]
    pub fn write(&mut self, client: &mut Client, piece: Piece, now: Cycle) -> Receipt {
        let mut taken = self.cross(client, piece, piece.store_packets(), now);
        if self.is_pinned(piece.line) {
            taken = self.use_host(client, piece, Direction::Store, taken);
        } else {
            taken = taken.max(self.dirty(client, piece, taken).saturating_sub(self.figures.write_back));
        }
        Receipt { taken, answered: taken + self.figures.l2_latency }
    }

    /// Marks sectors as written, and returns when DRAM has made room for them.
    #[inline(always)]
    fn dirty(&mut self, client: &mut Client, piece: Piece, now: Cycle) -> Cycle {
        client.traffic.l2_hit_sectors += sector_count(piece.sectors);
        let line = self.l2.entry(piece.line);
        let (was_dirty, partial) = (line.dirty, piece.sectors & !piece.whole & !line.valid);
        let is_own = !self.others.as_ref().is_some_and(|others| others.also_write(piece.line));
        self.lines_taken_in += u64::from(is_own && line.valid == 0);
        (line.valid, line.dirty) = (line.valid | piece.sectors, line.dirty | piece.sectors);
        line.bytes_written = line.bytes_written.saturating_add(piece.bytes);
        if self.lines_taken_in <= self.full_after || !is_own {
            return now;
        }
        // A sector that is only partly written has to be read before it can go out, unless the rest follows.
        let (dirty, was_completing) = (line.dirty, line.completing);
        let has_gaps = u64::from(line.bytes_written) < sector_count(dirty) * SECTOR_BYTES;
        let completing = if has_gaps { was_completing | partial } else { 0 };
        line.completing = completing;
        let traffic = &mut *client.traffic;
        traffic.dram_read_sectors =
            (traffic.dram_read_sectors + sector_count(completing)).saturating_sub(sector_count(was_completing));
        traffic.dram_write_sectors += sector_count(dirty & !was_dirty);
        self.occupy(client, self.dram_packets(dirty) - self.dram_packets(was_dirty), now);
        let moved = |written, read| {
            sector_count(self.bursts(written)) as f64 * self.figures.dram_write_cost
                + sector_count(self.bursts(read)) as f64
        };
        let further = moved(dirty, completing) - moved(was_dirty, was_completing);
        if further == 0.0 { now } else { self.use_dram(client, further, now) }
    }

    /// Does an atomic that leaves an SM `now`.
    pub fn update(&mut self, client: &mut Client, piece: Piece, updates: Updates, now: Cycle) -> Receipt {
        let ready = self.read(client, piece, now);
        let contended = self.others.as_ref().is_none_or(|others| others.contend_for(piece.line));
        let in_turn = f64::from(updates.depth) * self.figures.atomic_latency[usize::from(updates.float)];
        let cycles =
            in_turn.max(f64::from(updates.passes) * self.figures.atomic) * if contended { client.weight } else { 1.0 };
        // Each KB is dealt to two slices, 256 bytes at a time.
        let slice = ((piece.line >> 3 << 1 | piece.line >> 1 & 1) % self.slices.len() as u64) as usize;
        let taken = self.slices[slice].serve(client.moment, cycles).max(now);
        Receipt { taken, answered: ready.max(taken + self.figures.l2_latency) }
    }

    fn use_host(&mut self, client: &mut Client, piece: Piece, direction: Direction, now: Cycle) -> Cycle {
        client.reach(Level::Host);
        client.traffic.pcie_sectors += sector_count(piece.sectors);
        let link = if direction == Direction::Load { &mut self.host_reads } else { &mut self.host_writes };
        link.serve(client.moment, sector_count(piece.sectors) as f64 * self.figures.host_sector * client.weight)
            .max(now)
    }

    #[inline(always)]
    fn read_packets(&self, sectors: u8) -> u64 {
        self.figures.read_packets[sector_count(sectors) as usize]
    }

    /// Only in a split L2 does the traffic with DRAM share the way of the SMs'.
    #[inline(always)]
    fn dram_packets(&self, sectors: u8) -> u64 {
        if self.figures.far_latency > 0 { self.read_packets(sectors) } else { 0 }
    }

    #[inline(always)]
    fn cross(&mut self, client: &mut Client, piece: Piece, packets: u64, now: Cycle) -> Cycle {
        client.reach(Level::L2);
        client.traffic.l2_sectors += sector_count(piece.sectors);
        self.occupy(client, packets, now)
    }

    #[inline(always)]
    fn occupy(&mut self, client: &mut Client, packets: u64, now: Cycle) -> Cycle {
        client.traffic.l2_packets += packets;
        self.crossbar.serve(client.moment, packets as f64 * self.figures.l2_packet * client.weight).max(now)
    }

    #[inline(always)]
    fn use_dram(&mut self, client: &Client, sectors: f64, now: Cycle) -> Cycle {
        let cycles = sectors * self.figures.dram_sector * client.weight;
        self.recent_dram_work += cycles;
        self.dram.serve(client.moment, cycles).max(now)
    }

    /// An access may meet a refresh, or find its bank busy with another row.
    fn dram_latency(&self, line: u64, now: Cycle) -> Cycle {
        let Figures { dram_latency, refresh, refresh_interval, .. } = self.figures;
        let bank = scramble(line / BANK_LINES);
        let phase = (now as i64 as f64 / refresh_interval + fraction(bank)).fract();
        let (refreshing, luck) = ((refresh - phase * refresh_interval).max(0.0), scramble(bank ^ now >> 8));
        // The square of a uniform draw, with the same mean, stands in for an exponential wait.
        let conflict = 3.0 * self.bank_wait * fraction(luck) * fraction(luck);
        dram_latency + (refreshing + conflict) as i64 as Cycle
    }

    /// The sectors that come along when DRAM reads these.
    #[inline(always)]
    fn bursts(&self, sectors: u8) -> u8 {
        match self.figures.burst_sectors {
            1 => sectors,
            2 => sectors | (sectors & 0b0101) << 1 | (sectors & 0b1010) >> 1,
            _ => 0b1111,
        }
    }

    #[inline(always)]
    fn is_pinned(&self, line: u64) -> bool {
        self.pinned.get(locate(line * LINE_BYTES).0) == Some(&true)
    }
}
