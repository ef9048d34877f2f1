use playbook_pack::{Needs, Plan};

#[test]
fn only_the_mcp_entries_of_allowed_tools_are_needs_however_they_are_written() {
    for allowed in [
        "Bash(git add *) mcp__jira__search mcp__db__*",
        "Read, mcp__jira__search,mcp__db__*",
        "[mcp__jira__search, \"Bash(a, b)\", mcp__db__*]",
        "\n  - mcp__jira__search\n  - Read\n  - mcp__db__*",
    ] {
        let needs = Plan::default().needs(&format!("---\nallowed-tools: {allowed}\n---\nBody")).unwrap();
        assert_eq!(needs.tools, ["mcp__jira__search", "mcp__db__*"], "{allowed}");
    }
}

#[test]
fn a_plan_gives_its_requires_and_a_misshapen_one_is_an_error() {
    let read = |plan: &str| Plan::read(format!("playbook: 1\n{plan}").as_bytes()).map(|plan| plan.unwrap().requires);
    let needs = read("steps:\n  - do: it\nrequires: {programs: [kubectl], env: KUBECONFIG, tools: []}").unwrap();
    assert_eq!(needs, Needs { programs: vec!["kubectl".into()], env: vec!["KUBECONFIG".into()], tools: vec![] });
    for plan in ["", "steps: []", "requires:"] {
        assert_eq!(read(plan).unwrap(), Needs::default(), "{plan}");
    }
    for plan in ["requires: [kubectl]", "requires: {program: kubectl}", "requires: {programs: ["] {
        assert_eq!(read(plan).unwrap_err().code().as_str(), "invalid-plan", "{plan}");
    }
}
