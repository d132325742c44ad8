//! The commands that need a card and no kernel.

use clap::Args;
use serde_json::{Value, json};
use warpscope::format::Align::{Left, Right};
use warpscope::format::table;
use warpscope::gpu::{Card, Figure, Limit, Occupancy, Usage};
use warpscope::{Diagnostic, Dim3, Scenario, validation, words};

use crate::error::Error;
use crate::input::CardFlags;
use crate::output::Format;

#[derive(Args)]
pub struct Calculate {
    /// Threads in a block
    #[arg(long, value_name = "X[,Y[,Z]]")]
    block: Dim3,
    /// Registers per thread
    #[arg(long, value_name = "N", default_value_t = 32)]
    registers: u32,
    /// Static plus dynamic shared memory per block, without the driver's share
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    shared: u32,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    card: CardFlags,
}

impl Calculate {
    pub fn execute(self) -> Result<(), Error> {
        let mut scenario = Scenario::default();
        self.card.apply(&mut scenario)?;
        let card = scenario.card().map_err(Error::BadFlag)?;
        let threads = u32::try_from(self.block.count()).unwrap_or(u32::MAX);
        if threads == 0 {
            return Err(Error::BadFlag(Diagnostic::error("a block needs at least one thread")));
        }
        let fit =
            Occupancy::new(&card, Usage { threads, registers_per_thread: self.registers, shared_bytes: self.shared });
        let share = f64::from(fit.warps_per_sm()) / f64::from(card.warp_slots());
        let limiters: Vec<_> = fit.limiters().map(words::limit).collect();
        let limits = [
            (Limit::Warps, fit.warps_per_block, card.warp_slots(), Some(fit.limit_warps)),
            (
                Limit::Registers,
                fit.registers_per_warp.saturating_mul(fit.warps_per_block),
                card.registers(),
                Some(fit.limit_registers),
            ),
            (Limit::Shared, fit.shared_per_block, card.shared_kb() * 1024, fit.limit_shared),
            (Limit::Blocks, 1, card.block_slots(), Some(fit.limit_blocks)),
        ];
        let rows = limits.map(|(limit, takes, has, blocks)| {
            [
                words::limit(limit).to_owned(),
                takes.to_string(),
                has.to_string(),
                blocks.map_or("any".to_owned(), |n| n.to_string()),
            ]
        });
        let text = format!(
            "{}: {} per SM, {} of {} warps ({}), limited by {}.\n{}",
            card.name,
            words::amount(fit.blocks_per_sm.into(), "block"),
            fit.warps_per_sm(),
            card.warp_slots(),
            words::percent(share),
            words::list(limiters.clone()),
            table([("Resource", Left), ("A Block Takes", Right), ("An SM Has", Right), ("Block Limit", Right)], rows)
        );
        let json = json!({
            "gpu": card.id, "blocks_per_sm": fit.blocks_per_sm, "warps_per_sm": fit.warps_per_sm(),
            "occupancy_percent": 100.0 * share, "limiters": limiters,
            "limit_warps": fit.limit_warps, "limit_registers": fit.limit_registers,
            "limit_shared": fit.limit_shared, "limit_blocks": fit.limit_blocks,
            "registers_per_warp": fit.registers_per_warp, "shared_per_block": fit.shared_per_block,
        });
        self.format.print(&text, &json)
    }
}

#[derive(Args)]
pub struct Gpus {
    /// The card whose figures to list; `--set` takes their keys
    id: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Gpus {
    pub fn execute(self) -> Result<(), Error> {
        let Some(gpu) = self.id else {
            return self.format.print(&overview(), &Card::all().map(|card| describe(&card)).collect());
        };
        let card = Scenario { gpu, ..Scenario::default() }.card().map_err(Error::BadFlag)?;
        self.format.print(&figures(&card), &describe(&card))
    }
}

fn overview() -> String {
    let rows = Card::all().map(|card| {
        [
            card.id.to_owned(),
            card.name.to_owned(),
            format!("{} {}", card.capability.generation(), card.capability),
            card.sms().to_string(),
            format!("{} x {}", card.schedulers(), card.slots_per_scheduler()),
            words::figure(card.peak_ipc()),
            validation(card.validation),
        ]
    });
    let columns = [
        ("ID", Left),
        ("Name", Left),
        ("Capability", Left),
        ("SMs", Right),
        ("Slots", Right),
        ("Peak IPC", Right),
        ("Model", Left),
    ];
    table(columns, rows)
}

fn figures(card: &Card) -> String {
    let describe = |&figure: &Figure| {
        let setting = format!("{}={} {}", figure.key(), card.text(figure), figure.unit());
        format!("{}\n    {}.\n    Source: {}.\n", setting.trim_end(), figure.help(), card.source(figure).citation())
    };
    let figures: String = Figure::ALL.iter().map(describe).collect();
    format!("{}, CC {}: {}.\n\n{figures}", card.name, card.capability, validation(card.validation))
}

fn describe(card: &Card) -> Value {
    let figure = |&figure: &Figure| {
        let text = card.text(figure);
        let value = text.parse::<f64>().map_or(json!(text), |number| json!(number));
        (figure.key(), json!({"value": value, "unit": figure.unit(), "source": card.source(figure).citation()}))
    };
    json!({
        "id": card.id, "name": card.name, "capability": card.capability.to_string(), "peak_ipc": card.peak_ipc(),
        "validation": validation(card.validation), "figures": Figure::ALL.iter().map(figure).collect::<Value>(),
    })
}
