//! Global memory: buffers in small pages, filled when first touched and shared between clones until written.

use std::ops::Range;
use std::sync::Arc;

use warpscope_model::Diagnostic;

use super::fault::Violation;
use crate::Buffer;

pub const PAGE_BYTES: usize = 256;
const DIRECTORY_PAGES: usize = 128;
/// Buffers lie this far apart, so that an address names its buffer even when it misses it by far.
const SPACING_BITS: u32 = 40;
/// Where a buffer of unknown length ends: beyond the memory of any card.
pub const UNBOUNDED_BYTES: u64 = 1 << 37;
/// The most that a run may touch.
pub const MAX_TOUCHED_BYTES: u64 = 3 << 29;

type Page = [u8; PAGE_BYTES];
type Directory = [Option<Arc<Page>>; DIRECTORY_PAGES];

#[derive(Clone, Debug, Default)]
pub struct GlobalMemory {
    regions: Vec<Region>,
    pages: u64,
}

#[derive(Clone, Debug)]
struct Region {
    buffer: Buffer,
    bytes: u64,
    directories: Vec<Option<Arc<Directory>>>,
}

/// The buffer that an address is in or near, counted from 0, and the distance from its start.
#[inline(always)]
pub fn locate(address: u64) -> (usize, i64) {
    let slot = address.wrapping_add(1 << (SPACING_BITS - 1)) >> SPACING_BITS;
    ((slot as usize).wrapping_sub(1), address.wrapping_sub(slot << SPACING_BITS) as i64)
}

impl GlobalMemory {
    /// Returns the buffer's address.
    pub fn add(&mut self, buffer: Buffer) -> u64 {
        let bytes =
            buffer.length.map_or(UNBOUNDED_BYTES, |length| length.saturating_mul(buffer.element.bytes().into()));
        self.regions.push(Region { buffer, bytes: bytes.min(UNBOUNDED_BYTES), directories: Vec::new() });
        (self.regions.len() as u64) << SPACING_BITS
    }

    pub fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.regions.iter().map(|region| &region.buffer)
    }

    pub fn bytes_touched(&self) -> u64 {
        self.pages * PAGE_BYTES as u64
    }

    /// `length` bytes, which lie within one page.
    #[inline(always)]
    pub fn bytes(&mut self, address: u64, length: usize) -> Result<&[u8], Violation> {
        let (index, offset) = self.check(address, length)?;
        if self.regions[index].page(offset).is_none() {
            self.fill(index, offset, true)?;
        }
        let page = self.regions[index].page(offset).ok_or(Violation::OutOfBounds)?;
        Ok(&page[offset as usize % PAGE_BYTES..][..length])
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self, address: u64, length: usize) -> Result<&mut [u8], Violation> {
        let (index, offset) = self.check(address, length)?;
        if self.regions[index].page(offset).is_none() {
            self.fill(index, offset, length < PAGE_BYTES)?;
        }
        let page = self.regions[index].entry(offset).as_mut().ok_or(Violation::OutOfBounds)?;
        Ok(&mut Arc::make_mut(page)[offset as usize % PAGE_BYTES..][..length])
    }

    #[inline(always)]
    fn check(&self, address: u64, length: usize) -> Result<(usize, u64), Violation> {
        let (index, offset) = locate(address);
        let fits = |region: &Region| offset >= 0 && offset as u64 + length as u64 <= region.bytes;
        if self.regions.get(index).is_some_and(fits) { Ok((index, offset as u64)) } else { Err(Violation::OutOfBounds) }
    }

    #[inline(never)]
    fn fill(&mut self, index: usize, offset: u64, needs_contents: bool) -> Result<(), Violation> {
        self.pages += 1;
        if self.bytes_touched() > MAX_TOUCHED_BYTES {
            return Err(Violation::TooMuchMemory);
        }
        let region = &mut self.regions[index];
        let mut page = [0; PAGE_BYTES];
        if needs_contents {
            let filled = region.buffer.contents.fill(offset - offset % PAGE_BYTES as u64, &mut page);
            filled.map_err(|error| Violation::Contents(Box::new(error)))?;
        }
        *region.entry(offset) = Some(Arc::new(page));
        Ok(())
    }

    /// Passes those of a buffer's bytes that are `within` to `visit`, piece by piece and without keeping them. A buffer
    /// of unknown length ends with the last page that was touched.
    pub fn read_out(&self, index: usize, within: Range<u64>, mut visit: impl FnMut(&[u8])) -> Result<(), Diagnostic> {
        let region = &self.regions[index];
        let end = if region.buffer.length.is_some() { region.bytes } else { region.touched_end() }.min(within.end);
        let start = within.start.min(end);
        for offset in (start - start % PAGE_BYTES as u64..end).step_by(PAGE_BYTES) {
            let mut untouched = [0; PAGE_BYTES];
            let page = region.page(offset);
            if page.is_none() {
                region.buffer.contents.fill(offset, &mut untouched)?;
            }
            visit(
                &page.unwrap_or(&untouched)
                    [start.saturating_sub(offset) as usize..(end - offset).min(PAGE_BYTES as u64) as usize],
            );
        }
        Ok(())
    }
}

impl Region {
    #[inline(always)]
    fn page(&self, offset: u64) -> Option<&Page> {
        let number = (offset / PAGE_BYTES as u64) as usize;
        self.directories.get(number / DIRECTORY_PAGES)?.as_ref()?[number % DIRECTORY_PAGES].as_deref()
    }

    #[inline(always)]
    fn entry(&mut self, offset: u64) -> &mut Option<Arc<Page>> {
        let number = (offset / PAGE_BYTES as u64) as usize;
        if number / DIRECTORY_PAGES >= self.directories.len() {
            self.directories.resize(number / DIRECTORY_PAGES + 1, None);
        }
        let directory = self.directories[number / DIRECTORY_PAGES].get_or_insert_with(|| Arc::new([const { None }; _]));
        &mut Arc::make_mut(directory)[number % DIRECTORY_PAGES]
    }

    fn touched_end(&self) -> u64 {
        let Some(Some(last)) = self.directories.last() else { return 0 };
        let pages =
            (self.directories.len() - 1) * DIRECTORY_PAGES + last.iter().rposition(Option::is_some).unwrap_or(0) + 1;
        pages as u64 * PAGE_BYTES as u64
    }
}
