//! Global memory: buffers in small pages, filled when first touched and shared between clones until written.

use std::ops::Range;
use std::sync::Arc;

use warpscope_model::Diagnostic;

use super::fault::Violation;
use crate::Buffer;

pub const PAGE_BYTES: usize = 256;
const DIRECTORY_PAGES: usize = 256;
const SLAB_PAGES: usize = 32;
/// Buffers lie this far apart, so that an address names its buffer even when it misses it by far.
const SPACING_BITS: u32 = 40;
/// The longest buffer, and where one of unknown length ends: beyond the memory of any card.
pub const MAX_BUFFER_BYTES: u64 = 1 << 38;
/// The most that a run may touch.
pub const MAX_TOUCHED_BYTES: u64 = 3 << 29;

type Page = [u8; PAGE_BYTES];
/// For each page, 1 more than its place in the slabs, or 0 while it is untouched.
type Directory = [u32; DIRECTORY_PAGES];

/// Pages in the order in which they were first touched, on the lines of the host's cache.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct Slab([Page; SLAB_PAGES]);

impl Default for Slab {
    fn default() -> Self {
        Self([[0; _]; _])
    }
}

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
    slabs: Vec<Arc<Slab>>,
    pages: usize,
    /// Where the last page that was touched ends.
    touched_end: u64,
    is_written: bool,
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
            buffer.length.map_or(MAX_BUFFER_BYTES, |length| length.saturating_mul(buffer.element.bytes().into()));
        self.regions.push(Region {
            buffer,
            bytes: bytes.min(MAX_BUFFER_BYTES),
            directories: Vec::new(),
            slabs: Vec::new(),
            pages: 0,
            touched_end: 0,
            is_written: false,
        });
        (self.regions.len() as u64) << SPACING_BITS
    }

    pub fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.regions.iter().map(|region| &region.buffer)
    }

    /// What it shares with no clone, of the buffers that are written. A clone that is made now may soon own as much.
    pub fn own_bytes(&self) -> u64 {
        let slabs = self.regions.iter().filter(|region| region.is_written).flat_map(|region| &region.slabs);
        (slabs.filter(|slab| Arc::strong_count(slab) == 1).count() * size_of::<Slab>()) as u64
    }

    /// Lets go of the buffers that were only read, whose pages can be filled again.
    pub fn forget_inputs(&mut self) {
        for region in self.regions.iter_mut().filter(|region| !region.is_written) {
            (region.directories, region.slabs, region.pages) = (Vec::new(), Vec::new(), 0);
        }
    }

    /// `length` bytes, which lie within one page.
    #[inline(always)]
    pub fn bytes(&mut self, address: u64, length: usize) -> Result<&[u8], Violation> {
        let (region, place) = self.find(address, length, true)?;
        Ok(&region.page(place)[address as usize % PAGE_BYTES..][..length])
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self, address: u64, length: usize) -> Result<&mut [u8], Violation> {
        let (region, place) = self.find(address, length, length < PAGE_BYTES)?;
        region.is_written = true;
        Ok(&mut page_mut(&mut region.slabs, place)[address as usize % PAGE_BYTES..][..length])
    }

    /// The region of these bytes, and the place of their page in it.
    #[inline(always)]
    fn find(&mut self, address: u64, length: usize, needs_contents: bool) -> Result<(&mut Region, usize), Violation> {
        let (index, offset) = locate(address);
        let fits = |region: &&mut Region| offset >= 0 && offset as u64 + length as u64 <= region.bytes;
        let region = self.regions.get_mut(index).filter(fits).ok_or(Violation::OutOfBounds)?;
        let place = match region.place(offset as u64) {
            Some(place) => place,
            None if self.pages >= MAX_TOUCHED_BYTES / PAGE_BYTES as u64 => return Err(Violation::TooMuchMemory),
            None => {
                self.pages += 1;
                region.add_page(offset as u64, needs_contents).map_err(Violation::Contents)?
            }
        };
        Ok((region, place))
    }

    /// Passes those of a buffer's bytes that are `within` to `visit`, piece by piece and without keeping them. A buffer
    /// of unknown length ends with the last page that was touched.
    pub fn read_out(&self, index: usize, within: Range<u64>, mut visit: impl FnMut(&[u8])) -> Result<(), Diagnostic> {
        let region = &self.regions[index];
        let end = if region.buffer.length.is_some() { region.bytes } else { region.touched_end }.min(within.end);
        let start = within.start.min(end);
        for offset in (start - start % PAGE_BYTES as u64..end).step_by(PAGE_BYTES) {
            let mut untouched = [0; PAGE_BYTES];
            let page = region.place(offset).map(|place| region.page(place));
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

#[inline(always)]
fn page_mut(slabs: &mut [Arc<Slab>], place: usize) -> &mut Page {
    &mut Arc::make_mut(&mut slabs[place / SLAB_PAGES]).0[place % SLAB_PAGES]
}

impl Region {
    #[inline(always)]
    fn place(&self, offset: u64) -> Option<usize> {
        let number = (offset / PAGE_BYTES as u64) as usize;
        (self.directories.get(number / DIRECTORY_PAGES)?.as_ref()?[number % DIRECTORY_PAGES] as usize).checked_sub(1)
    }

    #[inline(always)]
    fn page(&self, place: usize) -> &Page {
        &self.slabs[place / SLAB_PAGES].0[place % SLAB_PAGES]
    }

    /// Returns its place.
    #[inline(never)]
    fn add_page(&mut self, offset: u64, needs_contents: bool) -> Result<usize, Box<Diagnostic>> {
        let (number, place) = ((offset / PAGE_BYTES as u64) as usize, self.pages);
        if place / SLAB_PAGES == self.slabs.len() {
            self.slabs.push(Arc::default());
        }
        if needs_contents {
            let page = page_mut(&mut self.slabs, place);
            self.buffer.contents.fill(offset - offset % PAGE_BYTES as u64, page)?;
        }
        if number / DIRECTORY_PAGES >= self.directories.len() {
            self.directories.resize(number / DIRECTORY_PAGES + 1, None);
        }
        let directory = self.directories[number / DIRECTORY_PAGES].get_or_insert_with(|| Arc::new([0; _]));
        self.pages += 1;
        self.touched_end = self.touched_end.max((number as u64 + 1) * PAGE_BYTES as u64);
        Arc::make_mut(directory)[number % DIRECTORY_PAGES] = self.pages as u32;
        Ok(place)
    }
}
