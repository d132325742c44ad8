#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

/// A table between dashed rules, as `ncu` prints them. Each column fits its longest entry.
pub fn table<const N: usize>(columns: [(&str, Align); N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let header = columns.map(|(title, _)| title.to_owned());
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().chain([&header]).map(|row| row[at].chars().count()).max().unwrap_or(0));
    let rule = widths.map(|width| "-".repeat(width));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).zip(columns).map(|((cell, width), (_, align))| match align {
            Align::Left => format!("{cell:<width$}"),
            Align::Right => format!("{cell:>width$}"),
        });
        format!("{}\n", cells.collect::<Vec<_>>().join(" ").trim_end())
    };
    [&rule, &header, &rule].into_iter().chain(&rows).chain([&rule]).map(line).collect()
}
