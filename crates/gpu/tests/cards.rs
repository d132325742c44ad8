use warpscope_gpu::{Card, Figure, Occupancy, Policy, Source, Usage};

/// The file holds the answers of `cudaOccMaxActiveBlocksPerMultiprocessor` in CUDA 12.9.
#[test]
fn occupancy_equals_nvidias_calculator() {
    let mut table = csv::Reader::from_reader(include_str!("occupancy.csv").as_bytes());
    let rows: Vec<(String, [u32; 3], [u32; 5])> = table.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 2100);
    for (capability, [threads, registers_per_thread, shared_bytes], expected) in rows {
        let usage = Usage { threads, registers_per_thread, shared_bytes };
        let got = Occupancy::new(&Card::find(&capability).unwrap(), usage);
        let shared = got.limit_shared.unwrap_or(i32::MAX as u32);
        let got = [got.blocks_per_sm, got.limit_warps, got.limit_registers, shared, got.limit_blocks];
        assert_eq!(got, expected, "{capability} {usage:?}");
    }
}

#[test]
fn every_card_has_every_figure_within_its_range() {
    for mut card in Card::all() {
        for &figure in Figure::ALL {
            assert!(card.value(figure).is_finite(), "{} lacks {}", card.id, figure.key());
            card.set(figure.key(), &card.text(figure)).unwrap();
        }
        assert_eq!(card.changes().count(), 0);
    }
}

/// Links name a card by its id or its capability, and must find the same one in every release.
#[test]
fn released_names_keep_their_cards() {
    let names = "tk1=sm_32 k40=sm_35 940mx=sm_50 gtx960=sm_52 p100=sm_60 gtx1080=sm_61 v100=sm_70 t4=sm_75 a100=sm_80
        rtx3090=sm_86 rtx4090=sm_89 l4 h100=sm_90 h200 b200=sm_100 rtx5090=sm_120 textbook";
    for names in names.split_whitespace().map(|same| same.split('=').collect::<Vec<_>>()) {
        names.iter().for_each(|name| assert_eq!(Card::find(name).map(|card| card.id), Ok(names[0])));
    }
}

#[test]
fn a_changed_figure_is_marked_and_a_bad_one_is_explained() {
    let mut card = Card::find("sm_90").unwrap();
    card.set("policy", "round_robin").unwrap();
    assert_eq!((card.id, card.policy(), card.source(Figure::policy)), ("h100", Policy::RoundRobin, Source::Changed));
    let message = card.set("sms", "0").unwrap_err().to_string();
    assert_eq!(message, "`sms` cannot be `0`; it takes a whole number from 1 to 512");
}

#[test]
fn at_half_the_clock_l2_is_half_as_fast_and_dram_takes_its_own_time() {
    let mut card = Card::find("textbook").unwrap();
    card.set("clock_mhz", "500").unwrap();
    assert_eq!((card.l2_gbps(), card.l2_latency(), card.dram_latency()), (64.0, 200, 300));
    card.set("dram_latency", "777").unwrap();
    card.set("clock_mhz", "1000").unwrap();
    assert_eq!((card.l2_gbps(), card.dram_latency()), (128.0, 777));
}
