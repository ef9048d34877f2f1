//! `playbook-server override`.

use playbook_pack::{Change, Setting, one_line};
use playbook_protocol::{Invalid, PublicId};
use playbook_server::{Overridden, Result, Server};
use serde_json::json;

use crate::admin::{Report, report};
use crate::args::OverrideArgs;

pub async fn run(server: &Server, id: &PublicId, args: &OverrideArgs) -> Result<Report> {
    let set: Vec<Change> = args.set.iter().map(|text| text.parse()).collect::<Result<_, _>>().map_err(Invalid::from)?;
    let clear: Vec<Setting> = if args.clear_all {
        server.overridden(id).await?.said.changes().map(|change| change.setting()).collect()
    } else {
        args.clear.iter().map(|text| text.parse()).collect::<Result<_, _>>().map_err(Invalid::from)?
    };
    if !set.is_empty() || !clear.is_empty() {
        server.change_override(id, &clear, &set).await?;
    }

    let Overridden { said, ignored } = server.overridden(id).await?;
    let line = |change: Change| {
        let refusal = ignored.iter().find(|one| one.change == change).map(|one| &one.refusal);
        let note = refusal.map(|refusal| format!("  (ignored: {refusal})")).unwrap_or_default();
        format!("{}={}{note}", change.setting(), one_line(&change.text()))
    };
    let lines: Vec<_> = said.changes().map(line).collect();
    let text = if lines.is_empty() { format!("{id} has no settings from an admin.") } else { lines.join("\n") };
    let ignored: Vec<_> = ignored
        .iter()
        .map(|one| json!({ "setting": one.change.setting().to_string(), "reason": one.refusal.to_string() }))
        .collect();
    Ok(report(text, json!({ "playbook": id, "override": said, "ignored": ignored })))
}
