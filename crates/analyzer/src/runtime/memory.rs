//! How much memory this process can have.

use std::{fs, path::Path};

use sysinfo::System;

/// What is assumed of a machine that does not say.
const IF_UNKNOWN: u64 = 2 << 30;

/// The files of one version of cgroups. `sysinfo` reads neither `memory.high` nor a nested group of version 1.
struct Cgroups {
    /// How `/proc/self/cgroup` names the hierarchy, and the folder in which it is mounted.
    controller: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The lines of `memory.stat` for cached files, which count as used and give way on demand.
    cache: [&'static str; 2],
}

const CGROUPS: [Cgroups; 2] = [
    Cgroups {
        controller: "memory",
        limits: &["memory.limit_in_bytes"],
        usage: "memory.usage_in_bytes",
        cache: ["total_active_file", "total_inactive_file"],
    },
    Cgroups {
        controller: "",
        limits: &["memory.max", "memory.high"],
        usage: "memory.current",
        cache: ["active_file", "inactive_file"],
    },
];

/// The bytes that the machine has available, within what this process's cgroups have left.
pub(super) fn free_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(IF_UNKNOWN);
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    machine.min(cgroup_room(Path::new("/sys/fs/cgroup"), &membership))
}

/// The least room in any group that `membership` lists, or in any above it. A container sees its own group as the root.
fn cgroup_room(mounts: &Path, membership: &str) -> u64 {
    let mut room = u64::MAX;
    for (controllers, group) in membership.lines().filter_map(|line| line.split_once(':')?.1.split_once(":/")) {
        for version in CGROUPS.iter().filter(|version| controllers.split(',').any(|name| name == version.controller)) {
            let groups = Path::new(group).ancestors().map(|group| mounts.join(version.controller).join(group));
            room = groups.filter_map(|group| version.room(&group)).fold(room, u64::min);
        }
    }
    room
}

impl Cgroups {
    /// `None` if the group has no limit.
    fn room(&self, group: &Path) -> Option<u64> {
        let read = |name: &str| fs::read_to_string(group.join(name)).unwrap_or_default();
        let number = |name: &str| read(name).trim().parse::<u64>().ok();
        let limit = self.limits.iter().filter_map(|name| number(name)).min()?;
        let stat = read("memory.stat");
        let cache: u64 = self.cache.iter().filter_map(|name| figure(&stat, name)).sum();
        Some(limit.saturating_sub(number(self.usage).unwrap_or(0).saturating_sub(cache)))
    }
}

/// The number on the line that begins with the word `name`.
fn figure(text: &str, name: &str) -> Option<u64> {
    text.lines()
        .map(str::split_whitespace)
        .find_map(|mut words| (words.next()? == name).then(|| words.next())??.parse().ok())
}

/// The bytes that this process may still map under `ulimit -v` and `ulimit -d`.
pub(super) fn address_space() -> u64 {
    #[cfg(target_os = "linux")]
    {
        use nix::sys::resource::{Resource, getrlimit};

        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let room = |(resource, used)| {
            let (limit, _) = getrlimit(resource).ok()?;
            Some(limit.saturating_sub(figure(&status, used).unwrap_or(0) << 10))
        };
        let limits = [(Resource::RLIMIT_AS, "VmSize:"), (Resource::RLIMIT_DATA, "VmData:")];
        limits.into_iter().filter_map(room).fold(u64::MAX, u64::min)
    }
    #[cfg(not(target_os = "linux"))]
    u64::MAX
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room(membership: &str, files: &[(&str, &str)]) -> u64 {
        let mounts = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = mounts.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        cgroup_room(mounts.path(), membership)
    }

    #[test]
    fn a_container_on_version_1_sees_its_limit_at_the_root() {
        let files = [
            ("memory/memory.limit_in_bytes", "512\n"),
            ("memory/memory.usage_in_bytes", "200\n"),
            ("memory/memory.stat", "inactive_file 1\ntotal_inactive_file 50\n"),
        ];
        assert_eq!(room("5:cpu,cpuacct:/docker/1\n4:memory:/docker/1\n0::/\n", &files), 362);
    }

    #[test]
    fn version_2_takes_the_tightest_of_max_and_high_in_any_ancestor() {
        let files = [
            ("job/memory.max", "1000\n"),
            ("job/memory.high", "800\n"),
            ("job/memory.current", "300\n"),
            ("job/task/memory.max", "max\n"),
            ("job/task/memory.high", "600\n"),
        ];
        assert_eq!(room("0::/job/task\n", &files), 500);
        assert_eq!(room("0::/other\n", &files), u64::MAX);
    }
}
