//! Big tables that are read all over. Waiting for them is most of the time that learning takes.

/// A table of zeros, in huge pages where the system has them.
pub(super) fn table<T: Copy + Default>(length: usize) -> Vec<T> {
    let mut table = Vec::with_capacity(length);
    #[cfg(all(feature = "native", target_os = "linux"))]
    ask_for_huge_pages(table.spare_capacity_mut());
    table.resize(length, T::default());
    table
}

#[cfg(all(feature = "native", target_os = "linux"))]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    // SAFETY: the range is empty or lies within `memory`, and this advice changes none of its contents.
    unsafe { libc::madvise(start.wrapping_add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
}

/// Starts to bring an entry into the processor's cache.
#[inline(always)]
pub(super) fn prefetch<T>(table: &[T], index: u32) {
    let entry = table.as_ptr().wrapping_add(index as usize);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has this instruction, and no address makes it fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch(entry.cast(), std::arch::x86_64::_MM_HINT_T0)
    };
    #[cfg(not(target_arch = "x86_64"))]
    let _ = entry;
}
