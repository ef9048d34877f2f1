use std::{
    net::{SocketAddr, ToSocketAddrs},
    num::NonZeroU32,
    path::PathBuf,
};

use clap::{Args, Parser, Subcommand, ValueEnum, builder::BoolishValueParser, value_parser};
use playbook_protocol::{Handle, Invalid, PublicId};
use playbook_server::{Admission, OidcSettings, Settings};

/// The server through which a team shares playbooks. Admin commands take effect at once, even while it runs.
#[derive(Parser)]
#[command(name = "playbook-server", version)]
pub struct Cli {
    /// A SQLite file, or a postgres:// URL
    #[arg(long, global = true, value_name = "PATH|URL", default_value = "playbook-server.db")]
    #[arg(env = "PLAYBOOK_SERVER_DATABASE", hide_env_values = true)]
    pub database: String,
    /// Print results and errors as JSON
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the server, until Ctrl+C or SIGTERM
    Serve(Serve),
    #[command(flatten)]
    Admin(Admin),
}

#[derive(Subcommand)]
pub enum Admin {
    /// Add, list and disable users
    #[command(subcommand)]
    User(UserCommand),
    /// Issue, list and revoke the tokens that users sign in with
    #[command(subcommand)]
    Token(TokenCommand),
    /// Hide a playbook from everyone but its owner, and refuse new versions of it
    TakeDown {
        /// OWNER/NAME, or an id
        #[arg(value_parser = Target::parse)]
        playbook: Target,
        /// What its owner is told
        #[arg(long)]
        reason: String,
    },
    /// Bring back a playbook that was taken down
    Reinstate {
        /// OWNER/NAME, or an id
        #[arg(value_parser = Target::parse)]
        playbook: Target,
    },
    /// Show or change a playbook's settings for everyone who has it, such as enabled=false
    Override {
        /// OWNER/NAME, or an id
        #[arg(value_parser = Target::parse)]
        playbook: Target,
        #[command(flatten)]
        args: OverrideArgs,
    },
    /// Hand one user's playbooks to another, except those whose name the other already uses
    Transfer {
        /// The user who owns them now
        #[arg(value_parser = Handle::parse)]
        from: Handle,
        /// The user who gets them
        #[arg(value_parser = Handle::parse)]
        to: Handle,
        /// Only the playbook of this name
        #[arg(long, value_name = "NAME")]
        only: Option<String>,
    },
    /// Show who did what: the latest entries of the audit log
    Audit {
        /// Show the entries that follow this one instead; 0 starts at the beginning
        #[arg(long, value_name = "ID")]
        after: Option<i64>,
        /// How many entries to show
        #[arg(long, default_value_t = 100)]
        limit: u32,
    },
    /// Switch read-only mode on or off. While it is on, users cannot change anything
    ReadOnly {
        /// Leave this out to see whether it is on
        state: Option<Switch>,
    },
    /// Shrink the database, and clear all traces of erased playbooks. Requests wait meanwhile
    Compact,
    /// Copy a SQLite database to a new file, even while the server runs
    Backup {
        /// The file to write, which must not exist yet
        file: PathBuf,
    },
}

#[derive(Args)]
pub struct OverrideArgs {
    /// Such as enabled=false. The settings are enabled, title, description, surfaces, on_failure and inputs.NAME
    #[arg(value_name = "SETTING=VALUE")]
    pub set: Vec<String>,
    /// Remove the admin's value for this setting
    #[arg(long, value_name = "SETTING")]
    pub clear: Vec<String>,
    /// Remove all of the admin's values
    #[arg(long, conflicts_with_all = ["clear", "set"])]
    pub clear_all: bool,
}

#[derive(Subcommand)]
pub enum UserCommand {
    /// Add a user, and print the token that they sign in with
    Add {
        /// The name that others see, such as ana-lopez
        #[arg(value_parser = Handle::parse)]
        name: Handle,
    },
    /// Show all users, with what they store
    List,
    /// Refuse a user's tokens and sign-ins. Their playbooks stay shared
    Disable {
        /// The user's name
        #[arg(value_parser = Handle::parse)]
        name: Handle,
    },
    /// Let a disabled user in again
    Enable {
        /// The user's name
        #[arg(value_parser = Handle::parse)]
        name: Handle,
    },
}

#[derive(Subcommand)]
pub enum TokenCommand {
    /// Print another token for a user
    Issue {
        /// The user's name
        #[arg(value_parser = Handle::parse)]
        name: Handle,
    },
    /// Show the ids of one user's tokens, or of all
    List {
        /// Only this user's tokens
        #[arg(value_parser = Handle::parse)]
        name: Option<Handle>,
    },
    /// Revoke a token by its id
    Revoke {
        /// An id from `token list`
        id: i64,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

#[derive(Clone)]
pub enum Target {
    Named(Handle, String),
    Id(PublicId),
}

impl Target {
    fn parse(text: &str) -> Result<Self, Invalid> {
        match text.split_once('/') {
            Some((owner, name)) => Ok(Self::Named(Handle::parse(owner)?, name.into())),
            None => PublicId::parse(text).map(Self::Id),
        }
    }
}

#[derive(Args)]
pub struct Serve {
    /// The address and port to listen on. Port 0 takes a free one, which the log names
    #[arg(long, env = "PLAYBOOK_SERVER_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8787")]
    #[arg(value_parser = address)]
    pub listen: SocketAddr,
    /// Let anyone who reaches the server sign in anonymously
    #[arg(long, env = "PLAYBOOK_SERVER_OPEN", value_parser = switch())]
    open: bool,
    /// List the shared playbooks for other agents. Anyone who reaches the server can then read them all
    #[arg(long, env = "PLAYBOOK_SERVER_DISCOVERY", value_parser = switch())]
    discovery: bool,
    /// Take clients' addresses from X-Forwarded-For
    #[arg(long, env = "PLAYBOOK_SERVER_BEHIND_PROXY", value_parser = switch())]
    behind_proxy: bool,

    /// How many playbooks one user may add
    #[arg(long, env = "PLAYBOOK_SERVER_MAX_ADDED", value_name = "N", default_value_t = Settings::default().max_added)]
    max_added: u32,
    /// The largest playbook that a user may share
    #[arg(long, env = "PLAYBOOK_SERVER_MAX_PACK_MIB", value_name = "MIB", value_parser = value_parser!(u64).range(1..=256))]
    #[arg(default_value_t = Settings::default().max_pack_bytes >> 20)]
    max_pack_mib: u64,
    /// How much one user may store, earlier versions included
    #[arg(long, env = "PLAYBOOK_SERVER_MAX_USER_MIB", value_name = "MIB")]
    #[arg(default_value_t = Settings::default().max_user_bytes >> 20)]
    max_user_mib: u64,
    /// How much one user's devices may store together, to sync their private library; 0 allows none
    #[arg(long, env = "PLAYBOOK_SERVER_MAX_DEVICES_MIB", value_name = "MIB")]
    #[arg(default_value_t = Settings::default().max_devices_bytes >> 20)]
    max_devices_mib: u64,
    /// How many requests one user may make in a minute; 0 switches rate limits off
    #[arg(long, env = "PLAYBOOK_SERVER_REQUESTS_PER_MINUTE", value_name = "N")]
    #[arg(default_value_t = Settings::default().requests_per_minute.map_or(0, NonZeroU32::get))]
    requests_per_minute: u32,

    /// The OpenID Connect provider for single sign-on
    #[arg(long, env = "PLAYBOOK_SERVER_OIDC_ISSUER", value_name = "URL", requires = "oidc_client_id")]
    oidc_issuer: Option<String>,
    /// The client ID that the provider gave this server
    #[arg(long, env = "PLAYBOOK_SERVER_OIDC_CLIENT_ID", value_name = "ID", requires = "oidc_issuer")]
    oidc_client_id: Option<String>,
    /// The client secret, if there is one. Prefer the variable: others can read a command line
    #[arg(long, env = "PLAYBOOK_SERVER_OIDC_CLIENT_SECRET", hide_env_values = true, value_name = "SECRET")]
    #[arg(requires = "oidc_issuer")]
    oidc_client_secret: Option<String>,
    /// The scopes to ask the provider for
    #[arg(long, env = "PLAYBOOK_SERVER_OIDC_SCOPE", value_name = "SCOPES", default_value = "openid profile email")]
    oidc_scope: String,
    /// Let in only accounts in these email domains, and those in --oidc-groups
    #[arg(long, env = "PLAYBOOK_SERVER_OIDC_DOMAINS", value_name = "DOMAINS", value_delimiter = ',')]
    #[arg(requires = "oidc_issuer", value_parser = domain)]
    oidc_domains: Vec<String>,
    /// Let in only members of these groups, and accounts in --oidc-domains
    #[arg(long, env = "PLAYBOOK_SERVER_OIDC_GROUPS", value_name = "GROUPS", value_delimiter = ',')]
    #[arg(requires = "oidc_issuer", value_parser = named)]
    oidc_groups: Vec<String>,
    /// The claim that lists an account's groups
    #[arg(long, env = "PLAYBOOK_SERVER_OIDC_GROUPS_CLAIM", value_name = "CLAIM", default_value = "groups")]
    oidc_groups_claim: String,
    /// Let every account join, even at a provider that gives one to anyone, such as Google
    #[arg(long, env = "PLAYBOOK_SERVER_OIDC_ANYONE", value_parser = switch())]
    oidc_anyone: bool,
    /// The port to which the browser comes back, for a provider such as Okta that needs a fixed one
    #[arg(long, env = "PLAYBOOK_SERVER_OIDC_REDIRECT_PORT", value_name = "PORT", requires = "oidc_issuer")]
    #[arg(value_parser = value_parser!(u16).range(1024..))]
    oidc_redirect_port: Option<u16>,
    /// How long a single sign-on lasts
    #[arg(long, env = "PLAYBOOK_SERVER_SESSION_DAYS", value_name = "DAYS", default_value_t = 30)]
    #[arg(value_parser = value_parser!(u32).range(1..=3650))]
    session_days: u32,
}

impl Serve {
    pub fn into_settings(self) -> Settings {
        let admission = match (self.oidc_domains, self.oidc_groups) {
            (domains, groups) if domains.len() + groups.len() > 0 => {
                Admission::Only { domains, groups, groups_claim: self.oidc_groups_claim }
            }
            _ if self.oidc_anyone => Admission::Anyone,
            _ => Admission::Unstated,
        };
        let oidc = self.oidc_issuer.zip(self.oidc_client_id).map(|(issuer, client_id)| OidcSettings {
            issuer,
            client_id,
            client_secret: self.oidc_client_secret,
            scope: self.oidc_scope,
            session_days: self.session_days,
            redirect_port: self.oidc_redirect_port,
            admission,
        });
        Settings {
            oidc,
            open: self.open,
            discovery: self.discovery,
            max_added: self.max_added,
            max_pack_bytes: self.max_pack_mib << 20,
            max_user_bytes: self.max_user_mib.saturating_mul(1 << 20),
            max_devices_bytes: self.max_devices_mib.saturating_mul(1 << 20),
            requests_per_minute: NonZeroU32::new(self.requests_per_minute),
            behind_proxy: self.behind_proxy,
        }
    }
}

/// Takes 1, yes and on too, and refuses what it does not know: a slip must not open the server.
fn switch() -> BoolishValueParser {
    BoolishValueParser::new()
}

/// An empty one is what a variable gives that is not set, and must not pass for no rule at all.
fn named(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|name| !name.is_empty()).ok_or("it is empty; name one, or leave the option out")
}

fn domain(text: &str) -> Result<String, &'static str> {
    if text.contains('*') { Err("patterns are not read; name each domain") } else { named(text) }
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let mut found = text.to_socket_addrs().map_err(|error| format!("{error}; give HOST:PORT"))?;
    found.next().ok_or_else(|| "the host has no address".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_of_who_may_join_that_says_nothing_is_refused() {
        let serve = ["playbook-server", "serve", "--oidc-issuer", "https://id.example.com", "--oidc-client-id", "c"];
        let parse = |rule: [&str; 2]| Cli::try_parse_from(serve.into_iter().chain(rule)).map(drop);
        assert!(parse(["--oidc-domains", "example.com, example.org"]).is_ok());
        for rule in [["--oidc-domains", ""], ["--oidc-groups", " "], ["--oidc-domains", "*.example.com"]] {
            assert!(parse(rule).is_err(), "{rule:?}");
        }
    }
}
