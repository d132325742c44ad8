//! Share links. Everything is in the fragment, which no server sees, as `KEY=VALUE` pairs joined by `&`.
//!
//! The keys are [`Scenario::KEYS`], `v` for the version, `example`, `lesson`, `lesson-text`, the embed options, and
//! `z`: further pairs, compressed with zlib and written in base64url. Every later release must open what any release
//! wrote.

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use form_urlencoded::Serializer;

use crate::scenario::parse_switch;
use crate::{Diagnostic, Scenario};

const VERSION: u32 = 1;
/// The most that a link may hold, once unpacked.
pub const MAX_LINK_BYTES: usize = 16 << 20;
/// Chat programs and office files cut longer links.
pub const SAFE_LINK_LENGTH: usize = 2000;

/// In pixels: enough for an embedded page in a narrow column to show its chart.
pub const FRAME_HEIGHT: u32 = 1080;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &URL_SAFE,
    GeneralPurposeConfig::new().with_encode_padding(false).with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Link {
    /// The built-in example to start from.
    pub example: Option<String>,
    /// The built-in lesson to start from.
    pub lesson: Option<String>,
    /// A lecturer's own lesson to start from, as its students may see it.
    pub lesson_text: Option<String>,
    /// Calls of [`Scenario::set`], applied to the example or lesson, or else to an empty scenario.
    pub settings: Vec<(String, String)>,
    /// Whether the page is a frame in someone else's.
    pub embed: bool,
    /// How the page looks, such as `theme=dark`. The page owns these keys, and ignores those it does not know.
    pub view: Vec<(String, String)>,
}

impl Link {
    pub fn new(scenario: &Scenario) -> Self {
        let settings = scenario.settings().into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
        Self { settings, ..Self::default() }
    }

    /// Reads a whole URL, or its fragment with or without the `#`.
    pub fn parse(url: &str) -> Result<Self, Diagnostic> {
        let fragment = url.split_once('#').map_or(url, |(_, fragment)| fragment).trim();
        if fragment.len() > MAX_LINK_BYTES {
            return Err(too_large());
        }
        let mut link = Self::default();
        for (key, value) in form_urlencoded::parse(fragment.replace("&amp;", "&").as_bytes()) {
            if key == "z" {
                form_urlencoded::parse(&unpack(word(&value))?).try_for_each(|(key, value)| link.take(&key, &value))?;
            } else {
                link.take(&key, &value)?;
            }
        }
        Ok(link)
    }

    fn take(&mut self, key: &str, value: &str) -> Result<(), Diagnostic> {
        match key {
            "v" => match word(value).parse::<u32>() {
                Ok(1..=VERSION) => {}
                Ok(version @ 1..) => {
                    let cause = format!("this link is of version {version}, and needs a newer Warpscope");
                    return Err(Diagnostic::error(cause));
                }
                _ => return Err(damaged()),
            },
            "example" => self.example = Some(word(value).to_owned()),
            "lesson" => self.lesson = Some(word(value).to_owned()),
            "lesson-text" => self.lesson_text = Some(value.to_owned()),
            "embed" => self.embed = parse_switch(word(value)).ok_or_else(damaged)?,
            _ if Scenario::KEYS.contains(&key) => self.settings.push((key.to_owned(), value.to_owned())),
            _ => self.view.push((key.to_owned(), value.to_owned())),
        }
        Ok(())
    }

    /// Whether it names anything to run.
    pub fn has_scenario(&self) -> bool {
        self.example.is_some() || self.has_lesson() || !self.settings.is_empty()
    }

    pub fn has_lesson(&self) -> bool {
        self.lesson.is_some() || self.lesson_text.is_some()
    }

    /// `base` with the link's settings.
    pub fn apply(&self, base: Scenario) -> Result<Scenario, Diagnostic> {
        base.with(&self.settings)
    }

    pub fn view(&self, key: &str) -> Option<&str> {
        self.view.iter().rfind(|(other, _)| other == key).map(|(_, value)| value.as_str())
    }

    /// The compressed form, without the `#`. The options stay readable, so that a lecturer can edit them.
    pub fn fragment(&self) -> String {
        let mut pairs = self.options();
        let plain = Serializer::new(String::new()).extend_pairs(self.contents()).finish();
        if !plain.is_empty() {
            pairs.append_pair("z", &BASE64.encode(miniz_oxide::deflate::compress_to_vec_zlib(plain.as_bytes(), 9)));
        }
        pairs.finish()
    }

    /// The form that a script can write, without the `#`.
    pub fn plain_fragment(&self) -> String {
        self.options().extend_pairs(self.contents()).finish()
    }

    /// The link to the page at `base`.
    pub fn url(&self, base: &str) -> String {
        format!("{}#{}", base.split_once('#').map_or(base, |(page, _)| page), self.fragment())
    }

    /// The HTML that embeds the page at `base`, with a plain link for sites that drop frames.
    pub fn iframe(&self, base: &str, height: u32) -> String {
        let url =
            |embed| html_escape::encode_double_quoted_attribute(&Self { embed, ..self.clone() }.url(base)).into_owned();
        format!(
            "<iframe src=\"{}\" title=\"Warpscope: GPU warp scheduling\" width=\"100%\" height=\"{height}\" \
             style=\"border:0\" loading=\"lazy\" allow=\"clipboard-write\"></iframe>\n\
             <p><a href=\"{}\">Open in Warpscope</a></p>",
            url(true),
            url(false)
        )
    }

    fn options(&self) -> Serializer<'static, String> {
        let mut pairs = Serializer::new(String::new());
        pairs.append_pair("v", &VERSION.to_string());
        pairs.extend_pairs(self.embed.then_some(("embed", "1")));
        pairs.extend_pairs(&self.view);
        pairs.extend_pairs(self.example.iter().map(|id| ("example", id)));
        pairs.extend_pairs(self.lesson.iter().map(|id| ("lesson", id)));
        pairs
    }

    fn contents(&self) -> impl Iterator<Item = (&str, &String)> {
        let settings = self.settings.iter().map(|(key, value)| (key.as_str(), value));
        self.lesson_text.iter().map(|text| ("lesson-text", text)).chain(settings)
    }
}

/// Leaves out what chat programs and notebooks append, such as `).` or `?width=600`.
fn word(value: &str) -> &str {
    value.split(|c: char| !(c.is_ascii_alphanumeric() || c == '-' || c == '_')).next().unwrap_or_default()
}

fn unpack(text: &str) -> Result<Vec<u8>, Diagnostic> {
    let packed = BASE64.decode(text).map_err(|_| damaged())?;
    miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&packed, MAX_LINK_BYTES).map_err(|error| {
        if error.status == miniz_oxide::inflate::TINFLStatus::HasMoreOutput { too_large() } else { damaged() }
    })
}

fn damaged() -> Diagnostic {
    Diagnostic::error("this link is damaged: it was cut short or changed on its way")
        .with_help("Copy the whole link again, or ask for the scenario as a file.")
}

fn too_large() -> Diagnostic {
    Diagnostic::error(format!("this link holds more than the {} MB that a link may", MAX_LINK_BYTES >> 20))
}
