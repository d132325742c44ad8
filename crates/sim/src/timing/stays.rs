//! The blocks that an SM has run, in a bounded list.

use warpscope_model::Stay;

const MOST_STAYS: usize = 128;

#[derive(Clone, Debug, Default)]
pub struct Stays {
    pub list: Vec<Stay>,
    /// A stay stands for up to 2 to this power blocks. It doubles whenever the list runs over.
    shift: u32,
}

impl Stays {
    pub fn add(&mut self, stay: Stay) {
        match self.list.iter_mut().rfind(|earlier| earlier.place == stay.place) {
            Some(last) if last.blocks + stay.blocks <= 1 << self.shift => {
                (last.blocks, last.end) = (last.blocks + stay.blocks, stay.end);
            }
            _ => self.list.push(stay),
        }
        if self.list.len() > MOST_STAYS {
            self.shift += 1;
            std::mem::take(&mut self.list).into_iter().for_each(|stay| self.add(stay));
        }
    }
}
