use playbook_pack::{Action, Plan, Reading, Skill};

fn checklist(text: &str) -> Plan {
    Plan::default().with_checklist(&Skill::read(text).unwrap(), &Reading::new()).unwrap()
}

fn steps(text: &str) -> Vec<String> {
    let text_of = |action| match action {
        Action::Do { text } => text,
        other => panic!("{other:?}"),
    };
    checklist(text).steps.into_iter().map(|step| text_of(step.action)).collect()
}

#[test]
fn every_numbered_list_counts_and_an_item_keeps_what_is_under_it() {
    let body = "Intro.\n\n1. Build\n   1. the app\n\n   ```sh\n   2. not a step\n   ```\n2) Tag\nand sign\n\nThen:\n\n1、发布\n";
    assert_eq!(steps(body), ["Build\n1. the app\n\n```sh\n2. not a step\n```", "Tag\nand sign", "发布"]);
    assert_eq!(steps("- a bullet\n\n```\n1. code\n```\n\n1.5 million"), [""; 0]);
}

#[test]
fn a_numbered_heading_is_a_step_with_its_section() {
    let body = "# Release\n\n## Step 1: Build\n\n1. make\n\n### Notes\nSlow.\n\n## 2. Tag\n\n## Afterwards\nRest.\n";
    assert_eq!(steps(body), ["Build\n\n\n1. make\n\n### Notes\nSlow.", "Tag"]);
}

#[test]
fn placeholders_become_inputs() {
    let plan = checklist("---\narguments: [node, unused]\n---\n1. Drain $node.\n2. Note $ARGUMENTS[1], for $5.\n");
    assert_eq!(plan.inputs.iter().map(|input| input.name.as_str()).collect::<Vec<_>>(), ["node", "ARGUMENT_1"]);
}

#[test]
fn too_long_a_list_is_refused_rather_than_cut() {
    let error =
        Plan::default().with_checklist(&Skill::read(&"1. Stir\n".repeat(501)).unwrap(), &Reading::new()).unwrap_err();
    assert!(error.to_string().contains("500"), "{error}");
}

#[test]
fn no_way_of_writing_a_step_drops_it_and_a_comment_is_none() {
    let lists = "1. Stop\n2.\n   Verify\n\n- Then:\n    1. Under a bullet\n\n> 1. Quoted\n\n<!--\n1. Old\n-->\n";
    assert_eq!(steps(lists), ["Stop", "Verify\n\n- Then:", "Under a bullet", "Quoted\n\n<!--\n1. Old\n-->"]);
    let headings = "## Step 1: A\n### Step 2: B\n## **Step 3: C**\n## Step 4a: D\n## Step 5\n";
    assert_eq!(steps(headings), ["A", "B", "**C**", "D", "Step 5"]);
}

#[test]
fn no_code_block_takes_later_steps_with_it() {
    for (first, expected) in [
        ("1. ```sh\n   stop\n   ```", "```sh\nstop\n```"),
        ("1. Stop\n   ~~~\n   never closed", "Stop\n~~~\nnever closed"),
        ("1. Stop\n   ```sh\npasted\n   ```", "Stop\n```sh\npasted\n```"),
        ("1. Stop\n   ````\n   ```\n   5. code\n   ````", "Stop\n````\n```\n5. code\n````"),
        ("- ```\n  5. code\n  ```\n\n1. Stop", "Stop"),
        ("<example>\n```\n5. code\n```\n</example>\n<steps>\n1. Stop", "Stop"),
    ] {
        for ending in ["\n", "\r\n", "\r"] {
            let body = format!("{first}\n2. Back up\n3. Start\n").replace('\n', ending);
            assert_eq!(steps(&body), [expected, "Back up", "Start"], "{body:?}");
        }
    }
}

#[test]
fn a_misplaced_or_missing_fence_loses_no_step_and_an_example_gives_none() {
    for body in [
        "1. Build: ```sh\nmake\n```\n2. Test\n3. Ship",
        "1. Build\n```sh\nmake\n2. Test\n3. Ship",
        "1. Build\n```sh\nmake```\n2. Test\n```sh\nmake t\n```\n3. Ship",
        "1. Build: ```sh\nmake\n```\n2. Test: ```sh\nmake test\n```\n3. Ship",
        "## Step 1: Build\n```md\n```sh\nmake\n```\n```\n## Step 2: Test\n## Step 3: Ship",
        "1. Build\n```\n1. Example\n2. Example\n```\n2. Test\n```\n3. Example\n```\n3. Ship\n```\n1. A\n4. B\n```",
    ] {
        let titles: Vec<_> =
            steps(body).iter().map(|step| step.split([':', '\n']).next().unwrap().to_owned()).collect();
        assert_eq!(titles, ["Build", "Test", "Ship"], "{body:?}");
    }
}
