use clap::Args;
use warpscope::{Diagnostic, FRAME_HEIGHT, Link, SAFE_LINK_LENGTH};

use crate::error::Error;
use crate::input::{Input, Opened};
use crate::output::print;

#[derive(Args)]
pub struct MakeLink {
    /// Where the page is served; the default is where `npm start` serves it
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
    base: String,
    /// Print an <iframe> for a course page
    #[arg(long)]
    embed: bool,
    #[command(flatten)]
    input: Input,
}

impl MakeLink {
    pub fn execute(self) -> Result<(), Error> {
        let Opened { scenario, source, lesson } = self.input.read()?;
        let link = match lesson {
            Some(lesson) if lesson.start == scenario => lesson.link(),
            Some(lesson) => Link { settings: Link::new(&scenario).settings, ..lesson.link() },
            None => Link::new(&scenario),
        };
        let url = link.url(&self.base);
        if url.len() > SAFE_LINK_LENGTH {
            let cause =
                format!("this link has {} characters, and some programs cut links at {SAFE_LINK_LENGTH}", url.len());
            source.explain(&[Diagnostic::warning(cause).with_help("Share the file where the link does not survive.")]);
        }
        print(&format!("{}\n", if self.embed { link.iframe(&self.base, FRAME_HEIGHT) } else { url }))
    }
}
