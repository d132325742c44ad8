//! Every colour of a mark, declared once, so that a warp state looks the same in charts, tables and the editor.

use plotters::style::RGBColor;
use warpscope_model::WarpState;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Paper,
    Ink,
    Muted,
    Grid,
    /// Room for warps, as against warps.
    Capacity,
    Active,
    State(WarpState),
    /// One of several things that only need telling apart, such as a sweep's curves. Each also has a shape.
    Curve(usize),
}

impl Colour {
    /// Drawn behind [`Colour::ISSUED`], so that what shows of it is the warps that were not selected.
    pub const ELIGIBLE: Self = Self::State(WarpState::NotSelected);
    pub const ISSUED: Self = Self::State(WarpState::Selected);
    /// What memory does for nothing.
    pub const WASTE: Self = Self::State(WarpState::LongScoreboard);
    const CURVES: &[WarpState] = {
        use WarpState::*;
        &[Wait, LongScoreboard, NotSelected, Barrier, MathPipeThrottle, ShortScoreboard, BranchResolving, LgThrottle]
    };

    /// The outline of its mark around the origin, 5 pixels out.
    pub fn shape(self) -> &'static [(i32, i32)] {
        const SHAPES: &[&[(i32, i32)]] = &[
            &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
            &[(0, -6), (6, 5), (-6, 5)],
            &[(0, -6), (6, 0), (0, 6), (-6, 0)],
            &[(-6, -5), (6, -5), (0, 6)],
            &[(0, -7), (2, -2), (7, 0), (2, 2), (0, 7), (-2, 2), (-7, 0), (-2, -2)],
            &[(-5, -5), (5, -5), (-5, 5), (5, 5)],
            &[(-5, -6), (6, 0), (-5, 6)],
        ];
        SHAPES[if let Self::Curve(index) = self { index % SHAPES.len() } else { 0 }]
    }

    /// Light, then dark. Eligible states are green, waits for global memory warm, and waits inside the SM cool.
    fn values(self) -> (u32, u32) {
        use WarpState::*;
        match self {
            Self::Paper => (0xffffff, 0x161a21),
            Self::Ink => (0x1a2130, 0xe6eaf0),
            Self::Muted => (0x586275, 0x9fa9ba),
            Self::Grid => (0xe4e8ee, 0x2b323e),
            Self::Capacity => (0x8b94a5, 0x667185),
            Self::Active => (0x5b7fb5, 0x7b9fd6),
            Self::Curve(index) => Self::State(Self::CURVES[index % Self::CURVES.len()]).values(),
            Self::State(Selected) => (0x0b5137, 0xb4f5d0),
            Self::State(NotSelected) => (0x35a56f, 0x2f9e69),
            Self::State(LongScoreboard) => (0xe0692c, 0xf08a4f),
            Self::State(LgThrottle) => (0xb52f33, 0xe25c60),
            Self::State(TexThrottle) => (0x8f4a2f, 0xbd7a5e),
            Self::State(Drain) => (0xb0846a, 0xd9b39c),
            Self::State(Membar) => (0x8c2f5c, 0xc06090),
            Self::State(ShortScoreboard) => (0xb88a00, 0xe6bb3a),
            Self::State(MioThrottle) => (0x7d6b12, 0xa8953a),
            Self::State(Wait) => (0x2f6fe0, 0x5f97f7),
            Self::State(MathPipeThrottle) => (0x7a4fd6, 0xa383f2),
            Self::State(DispatchStall) => (0x4a3f96, 0x7a70cc),
            Self::State(AllocationStall) => (0x9a82bd, 0xc9b5e8),
            Self::State(Barrier) => (0xd1499f, 0xef7cc4),
            Self::State(BranchResolving) => (0x1799b5, 0x48c5e0),
            Self::State(NoInstruction) => (0x1f5f78, 0x4589a5),
            Self::State(ImcMiss) => (0x6b8f94, 0x9cc0c5),
            Self::State(Sleeping) => (0x66666e, 0x8d8d96),
        }
    }
}

impl Theme {
    /// As CSS writes it.
    pub fn css(self, colour: Colour) -> String {
        format!("#{:06x}", self.value(colour))
    }

    pub(crate) fn rgb(self, colour: Colour) -> RGBColor {
        let [_, red, green, blue] = self.value(colour).to_be_bytes();
        RGBColor(red, green, blue)
    }

    fn value(self, colour: Colour) -> u32 {
        let (light, dark) = colour.values();
        if self == Self::Light { light } else { dark }
    }
}

#[test]
fn marks_stand_out_from_the_paper_as_wcag_asks() {
    let luminance = |RGBColor(red, green, blue)| {
        let linear = |channel: u8| ((f64::from(channel) / 255.0 + 0.055) / 1.055).powf(2.4);
        0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05
    };
    let marks = WarpState::ALL.iter().map(|&state| Colour::State(state)).chain([Colour::Capacity, Colour::Active]);
    for mark in marks {
        for theme in [Theme::Light, Theme::Dark] {
            let ratio = luminance(theme.rgb(mark)) / luminance(theme.rgb(Colour::Paper));
            assert!(ratio.max(1.0 / ratio) >= 3.0, "{mark:?} in {theme:?}");
        }
    }
}
