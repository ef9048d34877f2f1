//! Linux: the program gets namespaces of its own, in which only its view is mounted.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io, process};

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::view::{Access, View};
use crate::{Environment, Places};

const APART: [&str; 7] = ["--unshare-all", "--cap-drop", "ALL", "--dev", "/dev", "--proc", "/proc"];
/// bubblewrap takes its filter only as an open file.
const OPEN_FILTER: &str = r#"exec "$@" 9<"$0""#;
/// Added to a call's number by the x32 interface, which has the same architecture in a filter.
const X32: i64 = 0x4000_0000;

/// Not one that a program in the sandbox could have put on the `PATH`.
pub(super) fn find(environment: &Environment, places: &Places) -> Result<PathBuf, String> {
    let is_trusted = |folder: &PathBuf| folder.is_absolute() && !super::view::is_own(places, folder);
    let found =
        environment.path().into_iter().filter(is_trusted).map(|folder| folder.join("bwrap")).find(|it| it.is_file());
    let program = found.ok_or("The sandbox needs the package bubblewrap, which is not installed.")?;
    filter().map_err(|error| format!("The sandbox does not work on this processor ({error})."))?;
    let mut command = process::Command::new(&program);
    let tried = command
        .args(["--ro-bind", "/", "/"])
        .args(APART)
        .args(["/bin/sh", "-c", ":"])
        .stdin(process::Stdio::null())
        .output();
    match tried {
        Ok(output) if output.status.success() => Ok(program),
        Ok(output) => Err(format!(
            "This system does not let the sandbox start ({}).",
            String::from_utf8_lossy(&output.stderr).trim()
        )),
        Err(error) => Err(format!("The sandbox could not be started ({error}).")),
    }
}

pub(super) fn prefix(program: &Path, view: &View, scratch: &Path) -> io::Result<Vec<OsString>> {
    // Beside the folder that the program gets, and not in it.
    let (rules, inner) = (scratch.join("filter"), scratch.join("tmp"));
    if !rules.exists() {
        fs::create_dir_all(&inner)?;
        fs::write(&rules, filter().map_err(io::Error::other)?)?;
    }
    let mut words: Vec<OsString> =
        vec!["/bin/sh".into(), "-c".into(), OPEN_FILTER.into(), rules.into(), program.into()];
    let mut add = |flags: &[&str], paths: &[&OsStr]| {
        words.extend(flags.iter().map(OsString::from).chain(paths.iter().map(OsString::from)))
    };
    add(&APART, &[]);
    add(&["--seccomp", "9", "--setenv", "TMPDIR", "/tmp", "--setenv", "XDG_CACHE_HOME", "/tmp/cache"], &[]);
    add(if view.network { &["--share-net"] } else { &[] }, &[]);
    add(&["--bind"], &[inner.as_ref(), "/tmp".as_ref()]);
    // An empty folder stands in for these, and is made read-only once all that lies in it is in place.
    let mut empty: Vec<&Path> = Vec::new();
    let places = view.home.iter().chain([&view.folder]);
    // What lies in the real /tmp gets one too, so that nothing is mounted on what an earlier program has left there.
    let mounted = places.clone().chain(view.rules.iter().map(|(path, _)| path)).chain(view.links.keys());
    let in_tmp = mounted.filter_map(|path| path.ancestors().find(|it| it.parent() == Some(Path::new("/tmp"))));
    let is_needed = |it: &&Path| view.access(it).is_none() && it.parent().is_some() && *it != Path::new("/tmp");
    for top in in_tmp.clone() {
        fs::remove_file(inner.join(top.file_name().unwrap_or_default())).ok();
    }
    for folder in
        in_tmp.filter(|it| !view.links.contains_key(*it)).chain(places.map(PathBuf::as_path)).filter(is_needed)
    {
        if !empty.iter().any(|other| other.starts_with(folder)) {
            add(&["--tmpfs"], &[folder.as_ref()]);
            empty.push(folder);
        }
    }
    for (path, access) in &view.rules {
        match access {
            Access::Read => add(&["--ro-bind"], &[path.as_ref(), path.as_ref()]),
            Access::Write => add(&["--bind"], &[path.as_ref(), path.as_ref()]),
            Access::Hidden if path.is_dir() => {
                add(&["--tmpfs"], &[path.as_ref()]);
                empty.push(path);
            }
            Access::Hidden => add(&["--ro-bind", "/dev/null"], &[path.as_ref()]),
        }
    }
    for (link, target) in &view.links {
        add(&["--symlink"], &[target.as_ref(), link.as_ref()]);
    }
    empty.into_iter().chain([Path::new("/")]).for_each(|path| add(&["--remount-ro"], &[path.as_ref()]));
    add(&["--chdir"], &[view.folder.as_ref(), "--".as_ref()]);
    Ok(words)
}

/// Refuses what no namespace holds: sockets of other programs such as the session bus or Docker, the kernel's keyring,
/// and io_uring, which would go round this filter.
fn filter() -> Result<Vec<u8>, seccompiler::BackendError> {
    let of_family = |family: i32| {
        SeccompRule::new(vec![SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, family as u64)?])
    };
    // A pair of datagram sockets can be pointed at another program's afterwards.
    let datagrams =
        SeccompCondition::new(1, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(0xF), libc::SOCK_DGRAM as u64)?;
    let always = [libc::SYS_keyctl, libc::SYS_add_key, libc::SYS_request_key, libc::SYS_io_uring_setup]
        .map(|call| (call, Vec::new()));
    let sockets = [
        (libc::SYS_socket, vec![of_family(libc::AF_UNIX)?, of_family(libc::AF_VSOCK)?]),
        (libc::SYS_socketpair, vec![SeccompRule::new(vec![datagrams])?]),
    ];
    let rules =
        always.into_iter().chain(sockets).flat_map(|(call, rules)| [(call + X32, rules.clone()), (call, rules)]);
    let refusal = SeccompAction::Errno(libc::EPERM as u32);
    let filter = SeccompFilter::new(
        BTreeMap::from_iter(rules),
        SeccompAction::Allow,
        refusal,
        std::env::consts::ARCH.try_into()?,
    )?;
    let bytes =
        |it: &seccompiler::sock_filter| [&it.code.to_ne_bytes()[..], &[it.jt, it.jf], &it.k.to_ne_bytes()].concat();
    Ok(BpfProgram::try_from(filter)?.iter().flat_map(bytes).collect())
}
