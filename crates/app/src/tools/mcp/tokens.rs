//! Finds the secrets in a server's address and arguments, and says what to show in their place.

use std::sync::LazyLock;

use playbook_tools::looks_secret;
use regex::Regex;
use reqwest::Url;

pub(super) const HIDDEN: &str = "…";

/// What lies between the slashes of a path, the dots of a host, or the like.
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"[A-Za-z0-9_+%-]{10,}"));
/// A UUID, or a prefix that says what follows.
static KNOWN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|^([a-z]k|pat|tok|token|key|secret|gh.|glpat|hf|xox.)[_-].{10}",
    )
});

/// The name of a setting in a connection string or in JSON, and what stands between it and its value.
static SETTING: LazyLock<Regex> = LazyLock::new(|| pattern(r#"([A-Za-z][\w.-]*)(?:\s*=|["']\s*:)\s*"#));

static PASSWORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"://[^/:@]*:[^/@]+@"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is constant")
}

/// What to show for an argument that seems to be a secret: `--token X`, `API_KEY=X`, `Authorization: X`, an address
/// or a list of settings with one, or a token by itself. `before` are the arguments that it follows.
pub(super) fn masked(arg: &str, before: &[String]) -> Option<String> {
    // Without a user, `-p` is more often a port or a package.
    let is_login = matches!(before, [.., user, _, flag] if matches!(&**user, "-u" | "-U" | "--user") && flag == "-p");
    if is_flagged(before) && !arg.starts_with("--") || is_login && arg.contains(char::is_alphabetic) {
        return Some(HIDDEN.into());
    }
    let named = arg.find(['=', ':']).filter(|&end| is_name(&arg[..end])).map(|end| format!("{}{HIDDEN}", &arg[..=end]));
    let flag_with_url = || arg.split_once('=').and_then(|(flag, url)| Some(format!("{flag}={}", without_login(url)?)));
    let shown = named.or_else(|| without_login(arg)).or_else(flag_with_url).or_else(|| without_settings(arg));
    let text = shown.as_deref().unwrap_or(arg);
    let hidden = tokens(text).fold(text.to_owned(), |text, token| text.replace(token, HIDDEN));
    (hidden != arg).then_some(hidden)
}

/// Whether a text holds a secret even without its variables, as `own_text` is. `is_named` says that its name or its flag
/// is that of a secret.
pub(super) fn holds_secret(own_text: &str, is_named: bool) -> bool {
    let is_filled = |value: &str| {
        let is_scheme = |word: &&str| ["bearer", "basic", "token", "apikey"].contains(&&*word.to_lowercase());
        let value = value.split(['&', ';', ',', '}']).next().unwrap_or_default();
        value.split(|c: char| !c.is_alphanumeric()).filter(|word| !is_scheme(word)).any(|word| !word.is_empty())
    };
    let is_secret = |name: &str| looks_secret(name) || name.eq_ignore_ascii_case("pwd");
    let mut settings = SETTING.captures_iter(own_text).filter(|setting| is_secret(&setting[1]));
    is_named && is_filled(own_text)
        || own_text
            .split_once(':')
            .is_some_and(|(name, value)| !name.contains('/') && is_secret(name) && is_filled(value))
        || settings.any(|setting| is_filled(&own_text[setting.get_match().end()..]))
        || PASSWORD.is_match(own_text)
        || tokens(own_text).next().is_some()
}

/// Whether the arguments `before` say that a secret comes next.
pub(super) fn is_flagged(before: &[String]) -> bool {
    before.last().is_some_and(|flag| flag.starts_with('-') && is_name(flag))
}

fn is_name(name: &str) -> bool {
    looks_secret(name) && !name.contains(['/', ' ', '=', ':'])
}

/// The words of `text` that a machine seems to have made up. A file's path has none, and a commit after `@` is none.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let value = text.strip_prefix('-').and_then(|flag| flag.split_once('=')).map_or(text, |(_, value)| value);
    let is_path = ["/", "~", "./", "../"].iter().any(|start| value.starts_with(start)) || value.contains(":\\");
    let is_version = move |at: usize| value[..at].ends_with('@') || value[..at].ends_with("@sha256:");
    let words = WORD.find_iter(if is_path { "" } else { value }).filter(move |word| !is_version(word.start()));
    words.map(|word| word.as_str()).filter(|word| is_token(word))
}

/// What to show for settings such as `User=sa;Password=X`: those before the first secret one.
fn without_settings(text: &str) -> Option<String> {
    let is_secret = |name: &str| looks_secret(name) || name.eq_ignore_ascii_case("pwd");
    let secret = SETTING.captures_iter(text).find(|setting| is_secret(&setting[1]))?;
    Some(format!("{}{HIDDEN}", &text[..secret.get_match().end()]))
}

/// Names are short words between hyphens, with a number at most at their end.
fn is_token(word: &str) -> bool {
    let is_made_up = |run: &str| {
        let pairs = |test: fn(&[u8]) -> bool| run.as_bytes().windows(2).filter(|pair| test(pair)).count();
        let inner_digits = pairs(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic());
        let humps = pairs(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        let digits = run.bytes().filter(u8::is_ascii_digit).count();
        run.len() >= 24 || run.len() >= 10 && digits >= 3 || inner_digits + humps >= 4
    };
    KNOWN.is_match(word) || word.split(['-', '_']).any(is_made_up)
}

/// What to show for an address that has a user, a password, a query or a fragment.
fn without_login(text: &str) -> Option<String> {
    let url = Url::parse(text).ok().filter(Url::has_host)?;
    let user = if url.username().is_empty() && url.password().is_none() { "" } else { "…@" };
    let query = if url.query().or(url.fragment()).is_some() { "?…" } else { "" };
    let (host, port) = (url.host_str()?, url.port().map(|port| format!(":{port}")).unwrap_or_default());
    (!user.is_empty() || !query.is_empty())
        .then(|| format!("{}://{user}{host}{port}{}{query}", url.scheme(), url.path()))
}
