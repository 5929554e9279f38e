//! Temporal coherence: each weight learns at a rate of its own, which falls as its errors come to cancel out.

/// The errors that one weight has had a share in.
#[derive(Clone, Copy, Default)]
pub(super) struct Coherence {
    sum: f32,
    sum_of_sizes: f32,
}

impl Coherence {
    /// Notes an error, and returns how far the weight should move for it.
    #[inline(always)]
    pub fn step(&mut self, error: f32) -> f32 {
        let rate = if self.sum_of_sizes == 0.0 { 1.0 } else { self.sum.abs() / self.sum_of_sizes };
        self.sum += error;
        self.sum_of_sizes += error.abs();
        rate * error
    }

    /// The upper half of each number, which is exact enough for a rate.
    pub fn to_bytes(self) -> [u8; 4] {
        let ([.., a, b], [.., c, d]) = (self.sum.to_le_bytes(), self.sum_of_sizes.to_le_bytes());
        [a, b, c, d]
    }

    pub fn from_bytes([a, b, c, d]: [u8; 4]) -> Self {
        Self { sum: f32::from_le_bytes([0, 0, a, b]), sum_of_sizes: f32::from_le_bytes([0, 0, c, d]) }
    }
}
