//! From what people paste to a repository's address. It is data for git, and never an option or a helper's name.

use std::path::Path;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use playbook_store::SourceAddress;
use regex::Regex;
use reqwest::Url;

use crate::base::{Code, Error, Result};

const HOSTS: [&str; 4] = ["github.com", "gitlab.com", "codeberg.org", "bitbucket.org"];
/// What stands between a repository and a branch in a host's link to a folder or a file.
const PAGE_MARKS: [&str; 8] =
    ["/-/tree/", "/-/blob/", "/tree/", "/blob/", "/src/branch/", "/src/tag/", "/src/commit/", "/src/"];

/// `owner/repo`, with a folder and `@branch` or `#branch` if it has those.
static SHORT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\w[\w-]*/[\w.-]+)(?:/([^@#]*))?(?:[@#](.+))?$"));
/// `git@host:owner/repo`. One letter before the colon is a Windows drive.
static SCP: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:\w[\w.-]*@)?\w[\w.-]+:[\w~./][^:]*$"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is constant")
}

/// An address, before the repository has been asked.
#[derive(Debug, Default)]
pub(super) struct Located {
    pub address: SourceAddress,
    /// From a link: a branch and then a folder. Either may have slashes, so only the repository knows where they meet.
    pub tail: Option<String>,
}

pub(super) fn bad(message: impl Into<String>) -> Error {
    Error::new(Code::BadSource, message)
}

/// `given.url` is as it was typed. Its other fields go before what the URL says.
pub(super) fn locate(given: &SourceAddress) -> Result<Located> {
    let mut located = read(given.url.trim().trim_matches(['"', '\'', '<', '>']))?;
    let own = |text: &Option<String>| text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned);
    let address = &mut located.address;
    address.reference = own(&given.reference).or(address.reference.take());
    address.path = own(&given.path).or(address.path.take()).map(|path| inner_path(&path)).transpose()?.flatten();
    address.plugin = own(&given.plugin);
    let is_odd =
        |text: &str| text.starts_with(['-', '+']) || text.contains(|c: char| c <= ' ' || ":*?[\\^~".contains(c));
    match address.reference.as_deref().filter(|reference| is_odd(reference)) {
        Some(odd) => Err(bad(format!("{odd:?} is not the name of a branch, a tag or a commit."))),
        None => Ok(located),
    }
}

/// A folder of a repository, with `/`. `None` for all of it.
pub(super) fn inner_path(path: &str) -> Result<Option<String>> {
    let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    if path.starts_with(['/', '\\']) || parts.iter().any(|part| matches!(*part, ".." | ".git") || part.contains(':')) {
        return Err(bad(format!("The folder {path:?} leads out of the repository. Give one in it, such as skills.")));
    }
    Ok((!parts.is_empty()).then(|| parts.join("/")))
}

fn read(typed: &str) -> Result<Located> {
    let at = |url: String| Located { address: SourceAddress { url, ..SourceAddress::default() }, tail: None };
    let unknown = || bad("That is not the address of a git repository. Give owner/repo, or an https or ssh address.");
    if typed.is_empty() || typed.starts_with('-') || typed.contains(char::is_control) {
        return Err(unknown());
    }
    if Path::new(typed).is_absolute() || typed.starts_with('.') {
        let real = std::path::absolute(typed).ok().and_then(|path| Url::from_file_path(path).ok());
        return read(real.ok_or_else(unknown)?.as_str());
    }
    if let Some(short) = SHORT.captures(typed) {
        let part = |group| short.get(group).map(|part| part.as_str().to_owned());
        let url = format!("https://github.com/{}", short[1].trim_end_matches(".git"));
        return Ok(Located {
            address: SourceAddress { url, path: part(2), reference: part(3), plugin: None },
            tail: None,
        });
    }
    if !typed.contains("://") {
        return match typed.split_once('/') {
            _ if SCP.is_match(typed) => Ok(at(typed.to_owned())),
            Some((host, _)) if host.contains('.') && !host.contains(':') => read(&format!("https://{typed}")),
            _ => Err(unknown()),
        };
    }
    let mut url = Url::parse(typed).map_err(|_| unknown())?;
    let is_web = url.scheme() == "https" || is_local_http(&url);
    if url.password().is_some() || is_web && url.username().len() > 24 {
        return Err(bad(
            "The address has a password or a token in it, which would be stored. Leave that out, and sign \
                        in with git itself: its credentials are used.",
        ));
    }
    if !is_web && !matches!(url.scheme(), "ssh" | "file") || url.host_str().is_some_and(|host| host.starts_with('-')) {
        return Err(bad("Only https, ssh and local addresses can be used, since others can be altered on the way."));
    }
    let reference = url.fragment().filter(|_| !is_web || url.path().ends_with(".git")).map(str::to_owned);
    let path = url.path().trim_end_matches('/').to_owned();
    let (repository, tail) = page_of(&path).filter(|_| is_web).unzip();
    let repository = repository.unwrap_or(&path);
    let is_known = url.host_str().is_some_and(|host| is_web && HOSTS.contains(&host));
    url.set_path(if is_known { repository.trim_end_matches(".git") } else { repository });
    url.set_query(None);
    url.set_fragment(None);
    let tail = tail.map(|tail| percent_decode_str(tail).decode_utf8_lossy().into_owned());
    Ok(Located { address: SourceAddress { reference, ..at(url.into()).address }, tail })
}

/// The repository's part of a link to a folder or a file, and what follows the host's mark.
fn page_of(path: &str) -> Option<(&str, &str)> {
    // An owner or a repository may be called `tree`.
    let (after_owner, _) = path.match_indices('/').nth(2)?;
    let marks = PAGE_MARKS.iter().filter_map(|mark| Some((after_owner + path[after_owner..].find(mark)?, mark.len())));
    let (start, length) = marks.min_by_key(|(start, length)| (*start, std::cmp::Reverse(*length)))?;
    Some((&path[..start], &path[start + length..]))
}

/// Plain http on this machine never crosses a network.
pub(in crate::folders) fn is_local_http(url: &Url) -> bool {
    url.scheme() == "http" && playbook_protocol::is_loopback(url.host_str())
}

pub(super) fn is_on_this_machine(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| url.scheme() == "file" || playbook_protocol::is_loopback(url.host_str()))
}

/// Whether downloading this address would give a git host's page about a repository, and not a file.
pub(in crate::folders) fn is_repository_page(address: &str) -> bool {
    Url::parse(address).is_ok_and(|url| {
        let path = url.path().trim_end_matches('/');
        let is_page = path.matches('/').count() == 2 || page_of(path).is_some() && !path.contains("/raw/");
        path.ends_with(".git") || is_page && url.host_str().is_some_and(|host| HOSTS.contains(&host))
    })
}

/// As people would say it: `owner/repo/skills@v2`.
pub(super) fn label(SourceAddress { url, reference, path, plugin }: &SourceAddress) -> String {
    let short = url.trim_start_matches("https://github.com/").trim_start_matches("https://");
    let path = path.as_ref().map(|path| format!("/{path}")).unwrap_or_default();
    let reference = reference.as_ref().map(|reference| format!("@{reference}")).unwrap_or_default();
    let plugin = plugin.as_ref().map(|plugin| format!("{plugin} in ")).unwrap_or_default();
    format!("{plugin}{short}{path}{reference}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn located(typed: &str) -> Result<Located> {
        locate(&SourceAddress { url: typed.into(), ..SourceAddress::default() })
    }

    #[test]
    fn what_people_paste_leads_to_the_repository() {
        for (typed, said, tail) in [
            ("ops/kit", "ops/kit", None),
            (" ops/kit.git/skills/tea@v2 ", "ops/kit/skills/tea@v2", None),
            ("github.com/ops/kit/", "ops/kit", None),
            ("https://github.com/ops/kit.git#next", "ops/kit@next", None),
            (
                "https://github.com/ops/tree/tree/fix/it/my%20skills?tab=readme#top",
                "ops/tree",
                Some("fix/it/my skills"),
            ),
            ("https://gitlab.com/a/b/kit/-/tree/main/skills", "gitlab.com/a/b/kit", Some("main/skills")),
            ("https://codeberg.org/ops/kit/src/branch/main/skills", "codeberg.org/ops/kit", Some("main/skills")),
            ("git@git.example.com:ops/kit.git", "git@git.example.com:ops/kit.git", None),
            ("ssh://git@git.example.com:2222/ops/kit", "ssh://git@git.example.com:2222/ops/kit", None),
        ] {
            let located = located(typed).unwrap();
            assert_eq!((&*label(&located.address), located.tail.as_deref()), (said, tail), "{typed}");
        }
    }

    #[test]
    fn what_git_would_take_for_more_than_an_address_is_refused() {
        for typed in [
            "",
            "--upload-pack=x",
            "ext::sh -c x",
            "fd::1",
            "git://git.example.com/kit",
            "http://git.example.com/kit",
            "ssh://-oProxyCommand=x/kit",
            "https://me:secret@git.example.com/kit",
            "ops/kit/../../x",
            "ops/kit@--force",
            "ops/kit@a:b",
        ] {
            let error = located(typed).unwrap_err();
            assert_eq!(error.code, Code::BadSource, "{typed}");
            assert!(!error.message.contains("secret"));
        }
    }
}
