use clap::Args;
use warpscope_charts::Theme;

#[derive(Args)]
pub struct ThemeFlag {
    /// Draw a chart for a dark slide
    #[arg(long)]
    dark: bool,
}

impl ThemeFlag {
    pub fn theme(&self) -> Theme {
        if self.dark { Theme::Dark } else { Theme::Light }
    }
}
