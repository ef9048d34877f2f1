//! `${NAME}` and `${NAME:-default}`, anywhere in a value. They are filled in when the server starts.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::{Code, Error, Result};
use crate::tools::variables::Variables;

/// `$${` stands for `${` itself.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\$\{|\$\{(?:env:)?(?<name>[A-Za-z_][A-Za-z0-9_]*)(?::-(?<default>(?:\$\{[^{}]*\}|[^}])*))?\}")
        .expect("the pattern is constant")
});

pub(super) fn is_template(text: &str) -> bool {
    VARIABLE.is_match(text)
}

/// What the text itself holds, which includes its defaults.
pub(super) fn own_text(text: &str) -> String {
    VARIABLE.replace_all(text, "$default").into_owned()
}

/// `on_value` is told each variable's name and value.
pub(super) fn fill(text: &str, variables: &Variables, on_value: &mut dyn FnMut(&str, &str)) -> Result<String> {
    let mut problem = None;
    let filled = VARIABLE.replace_all(text, |found: &Captures| {
        let Some(name) = found.name("name").map(|name| name.as_str()) else { return "${".to_owned() };
        // A default may be a variable itself, which need not be set unless it is needed.
        let default = found.name("default").map(|default| default.as_str());
        let value = value(name, default, variables).and_then(|value| match default {
            Some(default) if value == default => fill(default, variables, on_value).map_err(|error| error.message),
            _ => Ok(value),
        });
        value.inspect(|value| on_value(name, value)).unwrap_or_else(|why| {
            problem.get_or_insert(why);
            String::new()
        })
    });
    problem.map_or(Ok(filled.into_owned()), |why| Err(Error::new(Code::InvalidServer, why)))
}

fn value(name: &str, default: Option<&str>, variables: &Variables) -> Result<String, String> {
    if name.to_uppercase().starts_with("PLAYBOOK_") {
        return Err(format!("It asks for {name}, which belongs to Playbooks and is never given to a server."));
    }
    // Editors' configs have these two names, and a block from a Mac has HOME.
    let set = match name {
        "pathSeparator" => Some(std::path::MAIN_SEPARATOR.into()),
        "userHome" | "HOME" => variables.get("HOME").or_else(|| variables.get("USERPROFILE")),
        _ => variables.get(name),
    };
    let value = set.filter(|value| !value.is_empty() || default.is_none()).or(default.map(Into::into));
    value.ok_or_else(|| format!("It needs the variable {name}. Set that, and start Playbooks again."))
}
