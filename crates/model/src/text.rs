//! Files as people save and paste them.

use std::ops::Range;

/// With a line feed for each carriage return that ends a line by itself. Every byte keeps its place.
pub fn with_line_feeds(text: &str) -> String {
    let mut pieces = text.split('\r');
    let mut fed = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        fed.push(if piece.starts_with('\n') { '\r' } else { '\n' });
        fed.push_str(piece);
    }
    fed
}

/// What a Markdown fence around the text holds, or else all of it.
pub fn inside_fence(text: &str) -> Range<usize> {
    let trimmed = text.trim_start_matches('\u{feff}').trim();
    let fenced = trimmed.strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    let end = text.trim_end().len().saturating_sub("```".len());
    fenced.map_or(0..text.len(), |(_, inside)| end - inside.len()..end)
}
