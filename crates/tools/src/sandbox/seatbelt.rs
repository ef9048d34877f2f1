//! macOS: a Seatbelt profile for `sandbox-exec`. It has not been run.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use super::view::{Access, View};

const BASE: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow file-read* (literal "/") (subpath "/dev"))
(allow file-write-data (literal "/dev/null") (subpath "/dev/fd"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
"#;
const NETWORK: &str = r#"(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-inbound network-bind (local ip))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
"#;

#[cfg(target_os = "macos")]
pub(super) fn find(_: &crate::Environment, _: &crate::Places) -> Result<std::path::PathBuf, String> {
    let program = std::path::PathBuf::from("/usr/bin/sandbox-exec");
    if program.is_file() { Ok(program) } else { Err("This Mac has no sandbox-exec.".to_owned()) }
}

/// In a profile the last rule that matches counts. Paths are parameters, so that none is read as a rule.
pub(super) fn prefix(program: &Path, view: &View, scratch: &Path) -> io::Result<Vec<OsString>> {
    let mut profile = [BASE, if view.network { NETWORK } else { "" }].concat();
    let mut words = vec![OsString::from(program)];
    let rules = view.rules.iter().map(|(path, access)| (path.as_path(), *access)).chain([(scratch, Access::Write)]);
    for (number, (path, access)) in rules.enumerate() {
        let place = format!(r#"(subpath (param "P{number}"))"#);
        profile += &match access {
            Access::Read => format!("(allow file-read* {place})\n(deny file-write* {place})\n"),
            // The folder itself stays where it is.
            Access::Write => format!(
                "(allow file-read* file-write* {place})\n(deny file-write-unlink (literal (param \"P{number}\")))\n"
            ),
            Access::Hidden => format!("(deny file-read* file-write* {place})\n"),
        };
        words.extend(["-D".into(), OsString::from_iter([format!("P{number}=").into(), path.as_os_str().to_owned()])]);
    }
    let temporary = OsString::from_iter(["TMPDIR=".into(), scratch.as_os_str().to_owned()]);
    words.extend(["-p".into(), profile.into(), "--".into(), "/usr/bin/env".into(), temporary]);
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::{Access, Path, View, prefix};

    #[test]
    fn a_path_is_never_part_of_the_profile_and_the_network_only_when_allowed() {
        let odd = r#"/work/a")) (allow default"#;
        let rules = vec![(odd.into(), Access::Write), (Path::new(odd).join(".ssh"), Access::Hidden)];
        let view = View { rules, folder: odd.into(), ..View::default() };
        let words = prefix(Path::new("sandbox-exec"), &view, Path::new("/scratch")).unwrap();
        let profile = words[words.iter().position(|word| word == "-p").unwrap() + 1].to_str().unwrap();
        assert!(!profile.contains("/work") && !profile.contains("network"), "{profile}");
        assert!(profile.contains(r#"(deny file-read* file-write* (subpath (param "P1")))"#), "{profile}");
        assert!(words.contains(&format!("P0={odd}").into()));
    }
}
