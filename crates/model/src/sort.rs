/// A stable sort by a number. Every use shares one instance of the library's sort, which is 6 KB of wasm for each type.
pub fn sort_by_rank<T>(items: &mut [T], mut rank: impl FnMut(&T) -> u64) {
    let mut order: Vec<_> = items.iter().enumerate().map(|(position, item)| (rank(item), position)).collect();
    order.sort_unstable();
    for start in 0..order.len() {
        let mut at = start;
        loop {
            let from = std::mem::replace(&mut order[at].1, at);
            if from == start {
                break;
            }
            items.swap(at, from);
            at = from;
        }
    }
}
