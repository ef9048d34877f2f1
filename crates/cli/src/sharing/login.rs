use std::io::{self, IsTerminal};

use playbook_app::{App, Caller, CancellationToken, Code, Error, LoggedIn, Login, Result, ServerAddress, WaysIn};
use serde_json::json;

use super::wait;
use crate::output::{Outcome, Output};

#[derive(clap::Args)]
pub struct Args {
    /// The team server's address, from your admin
    url: String,
    /// Read a token from standard input, instead of using single sign-on
    #[arg(long, conflicts_with = "anonymous")]
    token_stdin: bool,
    /// Sign in without an account, if the server allows that
    #[arg(long)]
    anonymous: bool,
    /// Print the sign-in page's address without opening it
    #[arg(long)]
    no_browser: bool,
    /// Allow plain http beyond this computer, where others can read the token
    #[arg(long)]
    allow_http: bool,
}

pub fn log_in(app: &App, output: Output, args: Args) -> Result<Outcome> {
    let address = ServerAddress { url: args.url.clone(), allow_http: args.allow_http };
    let ways = wait(app.sharing().ways_in(Caller::User, &address)).map_err(|error| match error.code {
        Code::PlainHttp => Error::new(error.code, format!("{error} To allow it, add --allow-http.")),
        _ => error,
    })?;
    let from_environment = token_for(&args.url).filter(|_| !args.token_stdin && !args.anonymous);
    let login = from_environment.clone().map_or_else(|| choose(&args, ways), |token| Ok(Login::Token { token }))?;
    let was_given = matches!(login, Login::Token { .. });

    let open_browser = |page: &str| crate::browser::show_sign_in(output, page, args.no_browser);
    let never = CancellationToken::new();
    let LoggedIn { status, unkept_token } =
        wait(app.sharing().log_in(Caller::User, &address, login, open_browser, &never))?;

    let unkept = unkept_token.filter(|_| from_environment.is_none());
    if was_given && unkept.is_some() {
        let message = "The token works and the server is saved, but no keyring could store the token. Set \
         PLAYBOOK_TOKEN instead.";
        return Err(Error::new(Code::Keyring, message));
    }
    if std::env::var_os("PLAYBOOK_SERVER").is_some() && from_environment.is_none() {
        output.note("PLAYBOOK_SERVER is set, so that server is used instead of this one.");
    }
    output.result(&json!({ "url": status.url, "handle": status.handle, "token": unkept }), || {
        let signed_in = format!("Signed in{}.", super::status::account(&status));
        match &unkept {
            Some(token) => {
                format!("{signed_in} No keyring could store the token, so keep it yourself:\nPLAYBOOK_TOKEN={token}")
            }
            None => signed_in,
        }
    })
}

/// `PLAYBOOK_TOKEN`, unless `PLAYBOOK_SERVER` says that it belongs to another server.
fn token_for(url: &str) -> Option<String> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
    let is_this = |server: String| server.trim().trim_end_matches('/') == url.trim_end_matches('/');
    variable("PLAYBOOK_TOKEN").filter(|_| variable("PLAYBOOK_SERVER").is_none_or(is_this))
}

fn choose(args: &Args, ways: WaysIn) -> Result<Login> {
    let token = if args.token_stdin {
        io::stdin().lines().next().unwrap_or_else(|| Ok(String::new()))
    } else if args.anonymous || (ways.open && !ways.single_sign_on) {
        return Ok(Login::Anonymous);
    } else if ways.single_sign_on {
        return Ok(Login::SingleSignOn);
    } else if io::stdin().is_terminal() {
        rpassword::prompt_password("The token from your admin: ")
    } else {
        let message = "This server needs a token from its admin. Pipe it in with --token-stdin, or set PLAYBOOK_TOKEN.";
        return Err(Error::new(Code::SignedOut, message));
    };
    Ok(Login::Token { token: token.map_err(Error::io("read", "the token".as_ref()))? })
}

pub fn log_out(app: &App, output: Output) -> Result<Outcome> {
    wait(app.sharing().log_out(Caller::User))?;
    let status = app.sharing().server_status(Caller::User)?;
    if status.overridden {
        output.note("PLAYBOOK_SERVER or PLAYBOOK_TOKEN is set, and still applies.");
    }
    output.result(&json!({ "url": status.url, "handle": status.handle }), || "Signed out.".into())
}
