//! Runbooks as people write them.

use playbook_pack::{Action, Plan, Reading, Role, Skill, Step, shell_blocks};
use proptest::prelude::*;

const FAILOVER: &str = "# Database failover

Takes ten minutes.

## Contacts

1. Ada, the on-call engineer
2. Grace

## Procedure

1. Stop the writers:

```sh
systemctl stop shop
  --now
```

**Do not go on until the lag is 0.**

Likely causes:

1. A long transaction
2. A full disk

2. Promote the replica.

| Host | Role |
|---|---|
| db2 | primary |

## Rollback

Only within the hour.

1. Demote it.
2. Start the writers.

## Verify

- [ ] Orders arrive
  - [x] in both shops
- [ ] Close the ticket

## Afterwards

Write the post-mortem.
";

fn read(body: &str, reading: &Reading) -> Plan {
    Plan::default().with_checklist(&Skill::read(body).unwrap(), reading).unwrap()
}

fn text(step: &Step) -> &str {
    let Action::Do { text } = &step.action else { panic!("{step:?}") };
    text
}

fn titles(steps: &[Step]) -> Vec<&str> {
    steps.iter().map(|step| text(step).lines().next().unwrap()).collect()
}

fn walked(body: &str) -> Vec<String> {
    titles(&read(body, &Reading::new()).steps).into_iter().map(str::to_owned).collect()
}

#[test]
fn a_step_keeps_all_that_is_under_it_and_the_rest_stays_in_sight() {
    let plan = read(FAILOVER, &Reading::new());
    assert_eq!(titles(&plan.steps), ["Stop the writers:", "Promote the replica.", "Orders arrive", "Close the ticket"]);
    for part in ["```sh\nsystemctl stop shop\n  --now\n```", "**Do not go on", "2. A full disk"] {
        assert!(text(&plan.steps[0]).contains(part), "{part}");
    }
    assert!(text(&plan.steps[1]).ends_with("| db2 | primary |"));
    assert!(plan.steps[0].before.starts_with("# Database failover") && plan.steps[0].before.contains("2. Grace"));
    let groups: Vec<_> = plan.steps.iter().map(|step| step.group.as_deref().unwrap()).collect();
    assert_eq!(groups, ["Procedure", "Procedure", "Verify", "Verify"]);
    assert_eq!(titles(&plan.rollback), ["Demote it.", "Start the writers."]);
    assert_eq!(plan.rollback[0].before, "## Rollback\n\nOnly within the hour.");
    assert_eq!(plan.closing, "## Afterwards\n\nWrite the post-mortem.");
}

#[test]
fn a_correction_outlasts_edits_to_the_runbook() {
    let lists = read(FAILOVER, &Reading::new()).lists;
    let key = |label: &str| lists.iter().find(|list| list.label == label).unwrap().key.clone();
    let reading = Reading::from([(key("Contacts"), Role::Steps), (key("Verify"), Role::Text)]);
    let edited = FAILOVER.replace("## Contacts\n\n1. Ada", "## Links\n\n1. Wiki\n\n## Contacts\n\n1. Alan");
    let plan = read(&edited, &reading);
    assert_eq!(
        titles(&plan.steps),
        ["Alan, the on-call engineer", "Grace", "Stop the writers:", "Promote the replica."]
    );
    assert!(plan.closing.contains("- [ ] Close the ticket"));
}

#[test]
fn headings_are_numbered_in_any_language() {
    for [first, second] in [
        ["## Schritt 1: A", "## Schritt 2: B"],
        ["## Étape 1 – A", "## Étape 2 – B"],
        ["## Шаг 1. A", "## Шаг 2. B"],
        ["## 第一步：A", "## 第二步：B"],
        ["## 步骤 1：A", "## 步骤 2：B"],
        ["## 手順１ A", "## 手順２ B"],
        ["## 1단계: A", "## 2단계: B"],
        ["## الخطوة ١: A", "## الخطوة ٢: B"],
        ["## चरण १: A", "## चरण २: B"],
        ["## Hatua 1: A", "## Hatua 2: B"],
        ["## 1. Schritt: A", "## 2. Schritt: B"],
        ["**Step 1:** A", "**Step 2:** B"],
        ["Paso 1: A\n---", "Paso 2: B\n---"],
    ] {
        assert_eq!(walked(&format!("Intro.\n\n{first}\n\n1. inner\n\n{second}\n\nText.\n")), ["A", "B"], "{first}");
    }
    assert_eq!(walked("## Python 3\n\n1. A\n\n## Windows 11\n\n1. B\n"), ["A", "B"]);
    assert_eq!(walked("1. A\n\n## Example 1\n\n1. x\n\n## Example 2\n\n1. y\n"), ["A"]);
    assert_eq!(walked("## 1. Purpose\nWhy.\n## 2. Procedure\n1. A\n2. B\n## 3. Rollback\n1. x\n"), ["A", "B"]);
    assert_eq!(walked("## Phase 1: Prepare\n### Step 1: A\n### Step 2: B\n## Phase 2: C\n"), ["A", "B", "C"]);
}

#[test]
fn what_is_not_to_be_done_is_not_walked() {
    for other in [
        "## Ansprechpartner\n\n1. Ada\n2. Grace",
        "## 可能原因\n\n1. 磁盘已满\n2. 网络",
        "Useful links:\n\n1. The wiki\n2. The board",
        "## People\n\n1. Ada: +44 20 7946 0000\n2. Grace (DBA), grace@example.com",
        "## More\n\n1. [Wiki](https://example.com/a)\n2. https://example.com/b",
        "## Retour arrière\n\n1. Annuler",
        "To roll back:\n\n1. Undo it",
        "## Do NOT\n\n1. Delete the WAL",
        "## Never do this\n\n- [ ] Delete the WAL",
        "**What not to do:**\n\n1. Delete the WAL",
        "## If it fails\n\n1. Revert",
        "If anything goes wrong:\n\n1. Restore the backup",
    ] {
        assert_eq!(walked(&format!("1. A\n2. B\n\n{other}\n")), ["A", "B"], "{other}");
    }
    assert_eq!(walked("## Check the dashboards\n\n1. A\n\n## Find the cause\n\n1. B"), ["A", "B"]);
    assert_eq!(walked("# Rollback\n\n1. A\n2. B\n"), ["A", "B"]);
    for prose in ["## Rollback\n\nRun `make undo`.", "**Rollback:**\n\n```sh\nmake undo\n```"] {
        let plan = read(&format!("1. A\n\n{prose}\n"), &Reading::new());
        assert_eq!((text(&plan.steps[0]), plan.rollback.len()), ("A", 1), "{prose}");
        assert!(text(&plan.rollback[0]).contains("make undo"));
    }
}

#[test]
fn a_rollback_is_walked_only_where_it_is_the_job() {
    for (body, steps, rollback) in [
        ("## Step 1: A\n## Step 2: Roll back (if needed)\n1. x\n## Step 3: B", &["A", "B"][..], &["x"][..]),
        ("## Step 1: A\n## Step 2: Rollback\nUndo it.", &["A"], &["Rollback"]),
        ("## Step 1: A\n## Step 2: Roll back the deploy", &["A", "Roll back the deploy"], &[]),
        ("**Step 1:** A\n\n**Step 2:** B\n\n**Rollback**\n\n1. x\n\n**Then**\n\n- [ ] C", &["A", "B", "C"], &["x"]),
        (
            "# Roll back a deploy\n## Rollback\n1. A\n## Verify rollback\n1. B\n## If it fails\n1. x",
            &["A", "B"],
            &["x"],
        ),
        ("# Deploy and rollback\n## Deploy\n1\\. A\n## Don't forget\n1. B\n## Rollback\n1. x", &["A", "B"], &["x"]),
    ] {
        let plan = read(body, &Reading::new());
        assert_eq!((&titles(&plan.steps)[..], &titles(&plan.rollback)[..]), (steps, rollback), "{body}");
    }
}

#[test]
fn a_shell_block_is_its_commands_without_prompts_or_output() {
    let markdown = "Do:\n\n- this\n\n  ```bash\n  if a; then\n    b\n  fi\n  ```\n\n```console\n$ df \\\n> -h\n/ 91%\n$ ls\n```\n\n```\nERROR 41\n```\n\n```sql\nDROP TABLE a;\n```";
    let commands: Vec<_> = shell_blocks(markdown).into_iter().map(|block| block.command).collect();
    assert_eq!(commands, ["if a; then\n  b\nfi", "df \\\n-h\nls"]);
}

const BLOCKS: [&str; 26] = [
    "@",
    "# @",
    "## @",
    "### @",
    "## Step 1: @",
    "### Step 2: @",
    "## 2. @",
    "### 2.1 @",
    "**Step 3:** @",
    "## Rollback\n@",
    "## Contacts\n@",
    "To roll back:\n@",
    "@:",
    "**@**",
    "1. @",
    "2. @",
    "   1. @",
    "- [ ] @",
    "- @",
    "> @",
    "```sh\n@\n```",
    "   ```\n   1. @\n   ```",
    "```\n@",
    "| @ |\n|---|",
    "![@](a.png)",
    "@\n---",
];

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1000))]

    #[test]
    fn every_block_appears_once_however_the_lists_are_read(
        blocks in prop::collection::vec((prop::sample::select(&BLOCKS[..]), prop::sample::select(&["\n", "\n\n", "\r\n\r\n"][..])), 1..16),
        roles in prop::collection::vec(prop::sample::select(&[Role::Steps, Role::Rollback, Role::Text][..]), 0..5),
    ) {
        let word = |at: usize| format!("q{}q", char::from(b'a' + at as u8));
        let body: String = blocks.iter().enumerate().map(|(at, (block, gap))| block.replace('@', &word(at)) + gap).collect();
        let body = format!("Intro.\n\n{body}");
        let reading = read(&body, &Reading::new()).lists.into_iter().map(|list| list.key).zip(roles).collect();
        let plan = read(&body, &reading);
        let steps = plan.steps.iter().chain(&plan.rollback).flat_map(|step| [step.before.as_str(), text(step)]);
        let shown = steps.chain([plan.closing.as_str()]).collect::<Vec<_>>().join("\n");
        for at in 0..blocks.len() {
            prop_assert_eq!(shown.matches(&word(at)).count(), 1, "{} in\n{}\nshown as\n{}", word(at), body, shown);
        }
    }
}
