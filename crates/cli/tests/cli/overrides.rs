use std::fs;

use serde_json::json;

use crate::support::Cli;

#[test]
fn overrides_are_shown_set_refused_and_cleared() {
    let cli = Cli::new();
    let pack = cli.folder.path().join("pack");
    fs::create_dir(&pack).unwrap();
    fs::write(pack.join("SKILL.md"), "---\nname: drain\ndescription: Drains.\n---\nGo.").unwrap();
    fs::write(pack.join("playbook.yaml"), "playbook: 1\neditable: [title, inputs]\ninputs: [{name: node}]").unwrap();
    cli.json(&["import", pack.to_str().unwrap()]);

    let shown = cli.json(&["override", "drain", "title=Drain it", "inputs.node=a=b", "surfaces=desktop"]);
    assert_eq!(shown["title"], json!({ "value": "Drain it", "layer": "user", "yours": true, "locked": null }));
    assert_eq!(shown["inputs"][0]["default"]["value"], "a=b");
    assert_eq!(cli.json(&["list"])[0]["title"], "Drain it");
    let code = |arguments: &[&str]| {
        let ran = cli.run(&[&["--json"], arguments].concat());
        assert_eq!(ran.code, 1, "{ran:?}");
        ran.json()["error"]["code"].clone()
    };
    assert_eq!(code(&["ask", "/drain"]), "wrong-surface");
    assert_eq!(code(&["override", "drain", "title=Other", "description=No."]), "not-editable");
    assert_eq!(code(&["override", "drain", "steps=[]"]), "not-editable");
    let text = cli.run(&["override", "drain", "--clear", "surfaces"]).stdout;
    let lines: Vec<_> = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let expected = [
        "title Drain it from you",
        "description Drains. from the author (not editable)",
        "surfaces desktop,headless from the author",
    ];
    assert_eq!(lines[1..4], expected);
    assert_eq!(cli.json(&["override", "drain", "--clear-all"])["title"]["value"], json!(null));

    let config = cli.folder.path().join("home/overrides.yaml");
    fs::write(&config, "drain:\n  enabled: false\n").unwrap();
    assert_eq!(code(&["render", "drain"]), "disabled");
    fs::write(&config, "drain:\n  enabled: true\n  steps: []\n").unwrap();
    assert_eq!(code(&["override", "drain", "enabled=true"]), "overruled");
    assert!(cli.run(&["list"]).stderr.contains("overrides.yaml:3: Steps cannot be changed"));
    for target in ["drain", config.to_str().unwrap()] {
        let ran = cli.run(&["check", target]);
        assert!(ran.code == 1 && ran.stdout.contains("overrides.yaml:3: error: Steps cannot be changed"), "{ran:?}");
    }
}
