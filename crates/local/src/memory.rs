use sysinfo::System;

/// The bytes of memory that this device has, or that a container leaves to this process. `None` if it does not say.
pub fn device_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    let limit = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    Some(system.total_memory().min(limit)).filter(|bytes| *bytes > 0)
}
