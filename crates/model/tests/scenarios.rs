//! Scenarios as flags, links and files. The frozen samples must open in every release.

use proptest::prelude::*;
use warpscope_model::{Assignment, Dim3, Grid, Link, MAX_LINK_BYTES, Scenario, ScenarioFile};

fn sample() -> Scenario {
    Scenario {
        source: "__global__ void k(int n, float *x) {\n  x[0] = n & 1 ? +1 : 0; // π\n}\n".into(),
        gpu: "a100".into(),
        figures: vec!["sms=2".into()],
        kernel: Some("k".into()),
        defines: vec!["TILE=16".into(), "FAST".into()],
        debug: true,
        fast_math: true,
        grid: Some(Grid::Blocks(Dim3::new(8, 4, 1))),
        block: Some(Dim3::new(64, 1, 1)),
        shared: Some(1024),
        registers: Some(40),
        arguments: vec!["n=1<<10".into(), "x[n]=i%7".into()],
        pinned: vec!["x".into()],
        unpinned: vec![],
        exact: true,
    }
}

const FROZEN_LINK: &str = "https://example.org/warpscope/#\
    v=1&z=eNo1T8tqwzAQ_JrVoUtBVvzqQQc_aij01tyNbMuKsCMHSS7-_K4bAsMyM8sMu-axS5VwzhbtnV7lwoy3kyxBNCkb1m1cZJ6ycFNeTzLh\
    ImVeGxui9kGmnE162I2MftdsViG-31W8PaU-1BifNOgowz3ApRUUmK3T8vr1_Uk6yV9GV_1cmfJGutOGS0NI-L9zQFY7yFpaWBBZwR7WObrmYG\
    Hb_ahl35t1G9Ta9_i72QkXEKV1ER09gfO6qYhvB4gPhKIGXiGejZwakSrRIYgcE-IdsfokFXK41KQ6AkLTQckpCEVL8w-HpFos";
const FROZEN_PLAIN_LINK: &str = "#v=1&gpu=a100&kernel=k&grid=8,4&block=64&shared=1024&registers=40&debug=true&fast-math=1\
    &exact&set=sms%3D2&define=TILE%3D16&define=FAST&arg=n%3D1%3C%3C10&arg=x[n]=i%257&pinned=x\
    &source=__global__+void+k(int%20n,+float+*x)+%7B%0A++x[0]+=+n+%26+1+?+%2B1+:+0;+//+%CF%80%0A%7D%0A";
const FROZEN_FILE: &str = r#"
version = 1
title = "A sample"
gpu = "a100"
set = "sms=2"
kernel = "k"
define = ["TILE=16", "FAST"]
debug = true
fast-math = true
grid = [8, 4]
block = 64
shared = 1_024
registers = 40
arg = ["n=1<<10", "x[n]=i%7"]
pinned = ["x"]
exact = true
source = '''
__global__ void k(int n, float *x) {
  x[0] = n & 1 ? +1 : 0; // π
}
'''

[[try]]
title = "Smaller"
arg = "n=4"
"#;

fn open(url: &str) -> Result<Scenario, String> {
    Link::parse(url).and_then(|link| link.apply(Scenario::default())).map_err(|error| error.message)
}

#[test]
fn frozen_links_open() {
    assert_eq!(open(FROZEN_LINK), Ok(sample()));
    assert_eq!(open(FROZEN_PLAIN_LINK), Ok(sample()));
}

#[test]
fn a_link_survives_what_others_do_to_it() {
    for tail in [").", "?width=600&height=400", ">", "%22", "\n", ", see?"] {
        assert_eq!(open(&format!("{FROZEN_LINK}{tail}")), Ok(sample()), "{tail}");
    }
    assert_eq!(open(&FROZEN_LINK.replace('&', "&amp;")), Ok(sample()));
    assert_eq!(Link::parse("#example=saxpy).").unwrap().example.as_deref(), Some("saxpy"));
}

#[test]
fn a_cut_or_changed_link_never_opens_as_another_scenario() {
    let start = FROZEN_LINK.find("z=").unwrap() + 2;
    for at in start..FROZEN_LINK.len() {
        assert!(open(&FROZEN_LINK[..at]).unwrap_err().contains("damaged"), "cut at {at}");
        let changed = open(&format!("{}A{}", &FROZEN_LINK[..at], &FROZEN_LINK[at + 1..]));
        assert!(changed.map_or_else(|cause| cause.contains("damaged"), |opened| opened == sample()), "changed at {at}");
    }
}

#[test]
fn a_link_from_the_future_or_past_the_limit_is_refused() {
    assert!(open("#v=2&z=anything").unwrap_err().contains("newer"));
    let large = Link::new(&Scenario::new("a".repeat(MAX_LINK_BYTES))).fragment();
    assert!(open(&large).unwrap_err().contains("16 MB"));
}

#[test]
fn an_embed_keeps_its_options_and_escapes_its_address() {
    let link = Link { embed: true, view: vec![("theme".into(), "dark".into())], ..Link::new(&sample()) };
    assert!(link.fragment().starts_with("v=1&embed=1&theme=dark&z="));
    assert_eq!(Link::parse(&link.url("https://example.org/#old")), Ok(link.clone()));
    assert!(!link.iframe("https://example.org/\"><script>", 600).contains("<script"));
}

#[test]
fn the_frozen_file_opens_however_it_was_saved() {
    let fenced = format!("\n```toml{FROZEN_FILE}```\n");
    let ends = ["\n", "\r\n", "\r"].map(|end| [FROZEN_FILE.replace('\n', end), fenced.replace('\n', end)]);
    for text in ends.into_iter().flatten().chain([format!("\u{feff}{FROZEN_FILE}")]) {
        let file = ScenarioFile::parse(&text).unwrap();
        assert_eq!((file.title.as_str(), &file.scenario), ("A sample", &sample()));
        assert_eq!(file.tries[0].1.arguments, ["n=4", "x[n]=i%7"]);
    }
}

#[test]
fn a_bad_file_is_refused_at_its_line() {
    let cases = [
        ("gpu = 'h100'\nblok = 4", "no setting `blok`"),
        ("gpu = 'h100'\nblock = 'many'", "`block` cannot be `many`"),
        ("gpu = 'h100'\nblock = 1.5", "cannot be `1.5`"),
        ("gpu = 'h100'\nsource = '''", "not valid TOML"),
        ("gpu = 'h100'\nversion = 2", "newer"),
    ];
    for (text, cause) in cases {
        let error = ScenarioFile::parse(text).unwrap_err();
        assert!(error.message.contains(cause), "{}", error.message);
        assert_eq!(error.span.map(|span| span.line), Some(2), "{text}");
    }
}

#[test]
fn a_character_that_only_looks_right_is_named() {
    for (text, name) in [("gpu =\u{a0}'t4'", "U+00A0"), ("gpu\u{a0}= 't4'", "U+00A0"), ("gpu = “t4”", "U+201C")] {
        assert!(ScenarioFile::parse(text).unwrap_err().help.unwrap().contains(name), "{text}");
    }
}

#[test]
fn sizes_are_read_as_people_type_them() {
    for text in ["16,8", "16, 8", "16x8", "16 × 8", "(16, 8, 1)"] {
        assert_eq!(text.parse(), Ok(Dim3::new(16, 8, 1)), "{text}");
    }
    for text in ["", "1,024", "4,096", "0x100", "-1", "1.5", "1,2,3,4", "99999999999"] {
        assert!(text.parse::<Dim3>().is_err(), "{text}");
    }
}

#[test]
fn arguments_are_taken_apart() {
    let cases = [
        (" n = 4 ", "n=4"),
        ("const float *x = i == 0", "float x[]=i == 0"),
        ("__constant__ unsigned  char t[ 4 ]=i", "__constant__ unsigned char t[4]=i"),
        ("x[n*n]", "x[n*n]"),
        ("p.x=1", "p.x=1"),
    ];
    for (text, tidy) in cases {
        assert_eq!(Assignment::parse(text).unwrap().to_string(), tidy);
    }
    for text in ["", "n", "n=", "=4", "4=4", "x[4=1"] {
        assert!(Assignment::parse(text).is_err(), "{text}");
    }
}

fn scenarios() -> impl Strategy<Value = Scenario> {
    let text = prop_oneof![any::<String>(), "[a-c=&%+#?'\"\\\\ \n\t\\[\\]]{0,12}", "[0-9,]{1,5}", "true|false"];
    prop::collection::vec((prop::sample::select(Scenario::KEYS), text), 0..30).prop_map(|settings| {
        let mut scenario = Scenario::default();
        for (key, value) in settings {
            scenario.set(key, &value).ok();
        }
        scenario
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn links_and_files_round_trip(scenario in scenarios()) {
        let link = Link::new(&scenario);
        prop_assert_eq!(&open(&link.url("https://example.org/")).unwrap(), &scenario);
        prop_assert_eq!(&open(&link.plain_fragment()).unwrap(), &scenario);
        prop_assert_eq!(&ScenarioFile::parse(&scenario.to_file()).unwrap().scenario, &scenario);
    }

    #[test]
    fn an_argument_that_parses_prints_as_itself(text in "[a-c1=*. \\[\\]é]{0,10}") {
        if let Ok(assignment) = Assignment::parse(&text) {
            prop_assert_eq!(Assignment::parse(&assignment.to_string()), Ok(assignment));
        }
    }
}
