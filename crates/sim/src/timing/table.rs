//! An array of which a leading part is in use. Its length is a power of two, so that an index needs no check.

use std::ops::{Index, IndexMut};

#[derive(Clone, Debug)]
pub struct Table<T, const N: usize> {
    entries: [T; N],
    used: usize,
}

impl<T, const N: usize> Table<T, N> {
    pub fn new(used: u32, entry: impl Fn(u32) -> T) -> Self {
        Self { entries: std::array::from_fn(|index| entry(index as u32)), used: used as usize }
    }

    pub fn len(&self) -> usize {
        self.used
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.entries[..self.used].iter()
    }
}

impl<T, const N: usize> Index<usize> for Table<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.entries[index % N]
    }
}

impl<T, const N: usize> IndexMut<usize> for Table<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.entries[index % N]
    }
}
