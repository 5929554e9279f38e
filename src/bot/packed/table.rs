//! Answers by line. This lookup is most of a turn, and a general hash map takes twice as long.

const FEWEST_SLOTS: usize = 1 << 8;
/// A table that outgrows this starts again: long lines hardly ever repeat.
const MOST_SLOTS: usize = 1 << 17;

/// No line is this, since the last code is never given out.
const VACANT: u64 = u64::MAX;
pub(super) const MOST_CODES: usize = 255;

/// Open addressing, kept so empty that the first slot is nearly always the right one.
pub(super) struct LineTable<T> {
    slots: Vec<(u64, T)>,
    /// Takes a hash down to the number of slots.
    shift: u32,
    used: usize,
}

impl<T: Copy + Default> Default for LineTable<T> {
    fn default() -> Self {
        Self::with_slots(FEWEST_SLOTS)
    }
}

impl<T: Copy + Default> LineTable<T> {
    fn with_slots(slots: usize) -> Self {
        Self { slots: vec![(VACANT, T::default()); slots], shift: 64 - slots.ilog2(), used: 0 }
    }

    /// The slot that has `line`, or else the vacant one that it would get.
    #[inline(always)]
    fn slot(&self, line: u64) -> (usize, bool) {
        let mut slot = (line.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize;
        loop {
            match self.slots[slot].0 {
                held if held == line => return (slot, true),
                VACANT => return (slot, false),
                _ => slot = (slot + 1) & (self.slots.len() - 1),
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, line: u64) -> Option<T> {
        let (slot, found) = self.slot(line);
        found.then(|| self.slots[slot].1)
    }

    pub fn insert(&mut self, line: u64, answer: T) {
        if self.slots.len() < MOST_SLOTS && self.used >= self.slots.len() / 16 {
            let old = std::mem::replace(self, Self::with_slots(2 * self.slots.len()));
            old.slots
                .into_iter()
                .filter(|&(line, _)| line != VACANT)
                .for_each(|(line, answer)| self.insert(line, answer));
        } else if self.used >= MOST_SLOTS / 2 {
            *self = Self::with_slots(MOST_SLOTS);
        }
        let slot = self.slot(line).0;
        self.slots[slot] = (line, answer);
        self.used += 1;
    }
}
