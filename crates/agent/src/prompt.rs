//! Puts other people's text into prompts without letting it become part of their structure.

/// Fills each `{key}` of a template from `prompts/`. One pass, so a value is never expanded.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.trim_end().split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = values.iter().find_map(|(key, value)| Some((*value, piece.strip_prefix(key)?.strip_prefix('}')?)));
        let (value, rest) = known.unwrap_or(("{", piece));
        filled.push_str(value);
        filled.push_str(rest);
    }
    filled
}

/// Makes `text` one line without tags, so that it can forge neither an entry nor a fence.
pub fn escape(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").replace('<', "&lt;").replace('>', "&gt;")
}

/// Wraps `text` in `tag`, with a name.
///
/// Playbooks are full of HTML and code that must arrive as written, so only a `<` that could end
/// the fence is escaped.
pub(crate) fn fence(tag: &str, name: &str, text: &str) -> String {
    format!("<{tag} name=\"{}\">\n{}\n</{tag}>", escape(name).replace('"', "&quot;"), inside(tag, text))
}

/// Wraps `text` in any `tag`, which it cannot close.
pub fn enclose(tag: &str, text: &str) -> String {
    format!("<{tag}>\n{}\n</{tag}>", inside(tag, text))
}

fn inside(tag: &str, text: &str) -> String {
    let mut pieces = text.trim_end().split('<');
    let mut inside = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        inside.push_str(if closes_fence(tag, piece) || is_template_token(piece) { "&lt;" } else { "<" });
        inside.push_str(piece);
    }
    inside
}

/// `tool_response` is the fence that many chat templates put around ours.
fn closes_fence(own: &str, after_bracket: &str) -> bool {
    after_bracket.trim_start().strip_prefix('/').map(str::trim_start).is_some_and(|tag| {
        let starts_with = |name: &str| tag.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
        [own, "attachment", "playbook", "tool_output", "tool_response"].into_iter().any(starts_with)
    })
}

/// Local servers read a token such as `<|im_end|>` as the end of the message, wherever it stands.
fn is_template_token(after_bracket: &str) -> bool {
    let token = after_bracket.strip_prefix('|').and_then(|rest| rest.split_once("|>"));
    token.is_some_and(|(name, _)| !name.contains(char::is_whitespace))
}
