//! The top level of playbook.yaml.

use super::fields::{Fault, Faults, Fields};
use super::{Editable, Needs, OnFailure, Plan, SandboxRequest, Surface, declarations, inputs, steps, success};
use crate::frontmatter::{BOM, Node, Pair, Shape, read_yaml};
use crate::limits;
use crate::lines::one_line;

/// A file says the lowest version that has all its keys, so that as many apps as can be read it.
pub(super) const VERSION: u32 = 1;
pub(super) const LATEST_VERSION: u32 = 2;
pub(super) const KEYS: [&str; 12] = [
    "playbook",
    "title",
    "inputs",
    "requires",
    "sandbox",
    "surfaces",
    "on_failure",
    "editable",
    "steps",
    "rollback",
    "success",
    "tools",
];
pub(crate) const SURFACES: [(&str, Surface); 2] = [("desktop", Surface::Desktop), ("headless", Surface::Headless)];
pub(crate) const POLICIES: [(&str, OnFailure); 2] = [("abort", OnFailure::Abort), ("continue", OnFailure::Continue)];
pub(super) const EDITABLE: [(&str, Editable); 5] = [
    ("title", Editable::Title),
    ("description", Editable::Description),
    ("surfaces", Editable::Surfaces),
    ("on_failure", Editable::OnFailure),
    ("inputs", Editable::Inputs),
];

/// As much as could be read, and the errors by line. `None` if the file is another tool's.
pub(super) fn read(bytes: &[u8]) -> Option<(Plan, Vec<Fault>)> {
    let text = String::from_utf8_lossy(bytes);
    let pairs = match parse(bytes) {
        Ok(pairs) => pairs,
        Err(fault) => return looks_ours(&text).then(|| (Plan::default(), vec![fault])),
    };
    let version = pairs.iter().find(|pair| pair.key == "playbook")?;
    // A later version may have keys that would all be reported as unknown.
    if let Some(message) = version_fault(version) {
        return Some((Plan::default(), vec![Fault { line: version.line + 1, message }]));
    }
    let mut faults = Faults::default();
    let fields = faults.keys(&pairs, "playbook.yaml", &KEYS);
    let plan = plan(&mut faults, fields);
    let is_first = version.node.value().flatten().parse() == Ok(VERSION);
    if let Some(Pair { key, line, .. }) = key_of_version_2(&pairs).filter(|_| is_first) {
        let message = format!("`{key}` needs `playbook: 2` at the top, so that an older app asks to be updated.");
        faults.0.push(Fault { line: line + 1, message });
    }
    faults.0.sort_by_key(|fault| fault.line);
    Some((plan, faults.0))
}

pub(super) fn key_of_version_2(pairs: &[Pair]) -> Option<&Pair> {
    fn within<'a>(list: &'a Node, keys: &[&str]) -> Option<&'a Pair> {
        let Shape::List(entries) = &list.shape else { return None };
        let maps =
            entries.iter().filter_map(|entry| if let Shape::Map(pairs) = &entry.shape { Some(pairs) } else { None });
        maps.flatten().find(|pair| keys.contains(&pair.key.as_str()))
    }
    pairs.iter().find_map(|pair| match pair.key.as_str() {
        "rollback" | "sandbox" => Some(pair),
        "inputs" => within(&pair.node, &["type", "choices"]),
        "steps" => within(&pair.node, &["when"]),
        _ => None,
    })
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Vec<Pair>, Fault> {
    let whole = |message: &str| Fault { line: 1, message: message.to_owned() };
    if bytes.len() as u64 > limits::SKILL_BYTES {
        return Err(whole("The file is larger than 2 MiB."));
    }
    let text = str::from_utf8(bytes).map_err(|_| whole("The file is not UTF-8 text. Save it as UTF-8."))?;
    let read = read_yaml(text).map_err(|_| whole("The file is nested too deeply, or its aliases expand too far."))?;
    read.map_err(|fault| {
        let has_placeholder = text.lines().nth(fault.line).is_some_and(|line| line.contains("${"));
        let advice = if has_placeholder { " Inside { } or [ ], put quotes around ${…}." } else { "" };
        Fault { line: fault.line + 1, message: format!("This is not valid YAML: {}.{advice}", fault.reason) }
    })
}

/// Without NULs, since Windows may have saved it as UTF-16.
fn looks_ours(text: &str) -> bool {
    let text = text.replace(['\0', char::REPLACEMENT_CHARACTER], "");
    text.trim_start_matches(BOM).lines().any(|line| line.trim_start_matches('{').starts_with("playbook:"))
}

pub(super) fn version_fault(version: &Pair) -> Option<String> {
    match version.node.value().flatten().parse::<u32>() {
        Ok(VERSION..=LATEST_VERSION) => None,
        Ok(later) if later > LATEST_VERSION => {
            Some(format!("Version {later} needs a newer Playbooks. Update the app."))
        }
        _ => Some(format!("`playbook` is the version of the format. Write `playbook: {VERSION}`.")),
    }
}

fn plan(faults: &mut Faults, fields: Fields) -> Plan {
    let (tools, broken_tools) = declarations::read(faults.list(fields, "tools"));
    let (inputs, mut ids) = (inputs::read(faults, fields), Vec::new());
    let steps = steps::read(faults, fields, "steps", &inputs, &mut ids);
    let rollback = steps::read(faults, fields, "rollback", &inputs, &mut ids);
    if let Some(node) = fields.get("rollback").filter(|_| fields.get("steps").is_none()) {
        faults
            .add::<()>(node, "`rollback` needs `steps`. For a checklist, put a Rollback heading in the instructions.");
    }
    Plan {
        title: faults.text(fields, "title").map(|title| one_line(&title)),
        inputs,
        requires: fields.get("requires").and_then(|node| Needs::read(faults, node)).unwrap_or_default(),
        sandbox: fields.get("sandbox").and_then(|node| SandboxRequest::read(faults, node)).unwrap_or_default(),
        surfaces: fields.get("surfaces").and_then(|node| match faults.list(fields, "surfaces") {
            [] => faults.add(node, "`surfaces` must name desktop, headless or both."),
            _ => Some(faults.choices(fields, "surfaces", &SURFACES)),
        }),
        on_failure: (fields.get("on_failure").and_then(|node| faults.choice(node, "on_failure", &POLICIES)))
            .unwrap_or_default(),
        editable: faults.choices(fields, "editable", &EDITABLE),
        steps,
        rollback,
        success: faults.list(fields, "success").iter().filter_map(|node| success::read(faults, node)).collect(),
        tools,
        broken_tools,
        ..Plan::default()
    }
}
