//! How much memory this process may use.

use sysinfo::{MemoryRefreshKind, System};

/// The least of the machine's, its container's and its own limit, in bytes.
pub(crate) fn available() -> usize {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let of_machine = Some(system.total_memory()).filter(|&bytes| bytes > 0);
    let of_container = of_machine.and_then(|_| system.cgroup_limits()).map(|limits| limits.total_memory);
    let least = of_machine.into_iter().chain(of_container).chain(own_limits()).min();
    least.and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX)
}

#[cfg(unix)]
fn own_limits() -> impl Iterator<Item = u64> {
    [rlimit::Resource::AS, rlimit::Resource::DATA].into_iter().filter_map(|resource| resource.get_soft().ok())
}

#[cfg(not(unix))]
fn own_limits() -> impl Iterator<Item = u64> {
    std::iter::empty()
}
