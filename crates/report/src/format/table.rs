#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

/// A table between dashed rules, as `ncu` prints them. Each column fits its longest entry.
pub fn table<const N: usize>(columns: [(&str, Align); N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    table_of(&columns, &rows.into_iter().map(Vec::from).collect::<Vec<_>>())
}

/// The same where the number of columns is not known beforehand.
pub fn table_of(columns: &[(&str, Align)], rows: &[Vec<String>]) -> String {
    let header: Vec<_> = columns.iter().map(|&(title, _)| title.to_owned()).collect();
    let cells = |at| rows.iter().chain([&header]).filter_map(move |row| row.get(at));
    let widths: Vec<_> =
        (0..columns.len()).map(|at| cells(at).map(|cell: &String| cell.chars().count()).max().unwrap_or(0)).collect();
    let rule: Vec<_> = widths.iter().map(|&width| "-".repeat(width)).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).zip(columns).map(|((cell, &width), (_, align))| match align {
            Align::Left => format!("{cell:<width$}"),
            Align::Right => format!("{cell:>width$}"),
        });
        format!("{}\n", cells.collect::<Vec<_>>().join(" ").trim_end())
    };
    [&rule, &header, &rule].into_iter().chain(rows).chain([&rule]).map(line).collect()
}
