use yew::prelude::*;

/// Paths on a grid of 16 by 16.
pub const CLOSE: &str = "M4 4l8 8M12 4l-8 8";
pub const HELP: &str =
    "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M6.2 6.3a1.8 1.8 0 1 1 2.6 1.6c-.5.3-.8.6-.8 1.1M8 11.3v.1";
pub const MOON: &str = "M13.5 9.5A6 6 0 0 1 6.5 2.5a6 6 0 1 0 7 7z";
pub const SUN: &str =
    "M8 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6M8 1v1M8 14v1M1 8h1M14 8h1M3 3l.8.8M12.2 12.2l.8.8M13 3l-.8.8M3.8 12.2l-.8.8";
pub const PLAY: &str = "M4.5 3v10l8-5z";
pub const PAUSE: &str = "M5.5 3v10M10.5 3v10";
pub const PREVIOUS: &str = "M4 3.5v9M12 3.5L7 8l5 4.5";
pub const NEXT: &str = "M12 3.5v9M4 3.5L9 8l-5 4.5";
pub const RESET: &str = "M3 3v3.5h3.5M3.3 6.3A5 5 0 1 1 3.4 10";
pub const SAVE: &str = "M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10";

pub fn icon(path: &'static str) -> Html {
    html!(<svg viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg>)
}

pub fn icon_button(label: &str, path: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button class="icon" aria-label={label.to_owned()} title={label.to_owned()} {onclick}>
            { icon(path) }
        </button>
    }
}

/// A tick or a cross, with the words for each.
pub fn tick(is_right: bool, [right, wrong]: [&'static str; 2]) -> Html {
    let (class, path, label) =
        if is_right { ("tick", "M3 8.5l3.2 3.2L13 4.5", right) } else { ("tick cross", CLOSE, wrong) };
    html!(<svg {class} viewBox="0 0 16 16" role="img" aria-label={label}><path d={path} /></svg>)
}

/// Active, eligible and issued warps, as three bars.
pub fn logo() -> Html {
    html! {
        <svg class="logo" viewBox="0 0 16 16" aria-hidden="true">
            <path d="M2 3h12" /><path d="M2 8h7" /><path d="M2 13h2" />
        </svg>
    }
}
