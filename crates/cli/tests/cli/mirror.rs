use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::support::Cli;

#[test]
fn each_command_keeps_the_mirror_written_and_an_edit_waits_for_review() {
    let cli = Cli::new();
    cli.add("tea", "Brew tea", "Steep.\n");
    assert_eq!(cli.json(&["mirror", "skills"])["playbooks"], 1);
    cli.add("toast", "Make toast", "Butter.\n");
    cli.json(&["delete", "tea"]);
    assert!(!cli.path("skills/tea").exists());

    let edited = fs::read_to_string(cli.path("skills/toast/SKILL.md")).unwrap().replace("Butter", "Jam");
    cli.put("skills/toast/SKILL.md", edited);
    let ran = cli.run(&["mirror"]);
    assert!(ran.code == 1 && ran.stderr.contains("mirror-review"), "{ran:?}");
    let waiting = cli.json(&["mirror-review"]);
    cli.json(&["mirror-review", "accept", waiting[0]["code"].as_str().unwrap()]);
    assert!(cli.json(&["show", "toast"])["body"].as_str().unwrap().contains("Jam"));

    assert_eq!(cli.json(&["unmirror", "skills"]), json!({"kept": [], "problems": []}));
    assert_eq!(fs::read_dir(cli.path("skills")).unwrap().count(), 0);
}

#[test]
fn a_mirror_that_is_gone_warns_once_and_blocks_nothing() {
    let cli = Cli::new();
    cli.json(&["mirror", "skills"]);
    fs::remove_dir(cli.path("skills")).unwrap();
    let (first, second) = (cli.run(&["list", "--json"]), cli.run(&["list", "--json"]));
    assert!(first.code == 0 && first.stderr.contains("warning:") && second.stderr.is_empty(), "{first:?} {second:?}");
}

#[test]
fn a_kill_in_mid_write_leaves_whole_files_and_the_next_pass_finishes() {
    const PACKS: usize = 40;
    let cli = Cli::new();
    let text = |pack: usize, round: usize| {
        format!("---\nname: p{pack}\ndescription: D\n---\n{}", format!("{round} ").repeat(999))
    };
    let files = |pack: usize| [format!("p{pack}/SKILL.md"), format!("p{pack}/notes/more.md")];
    let read = |path: &str| fs::read_to_string(cli.path(&format!("skills/{path}"))).ok();
    cli.put("skills/mine/SKILL.md", "Mine.");
    cli.json(&["mirror", "skills"]);

    let mut cut_short = 0;
    for round in 0..6 {
        (0..PACKS)
            .for_each(|pack| files(pack).iter().for_each(|path| cli.put(&format!("packs/{path}"), text(pack, round))));
        let mut import = cli.command(&["import", "packs", "--on-conflict", "overwrite"]);
        let mut child = import.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let is_new = |pack: usize| read(&files(pack)[0]) == Some(text(pack, round));
        while !is_new(round + 1) && child.try_wait().unwrap().is_none() {}
        child.kill().and_then(|()| child.wait()).unwrap();
        cut_short += usize::from(!(0..PACKS).all(is_new));

        for pack in 0..PACKS {
            let found = files(pack).map(|path| read(&path));
            let whole = [Some(text(pack, round)), round.checked_sub(1).map(|before| text(pack, before))];
            assert!(found.iter().all(|file| whole.contains(file)) && found[0].is_some() == found[1].is_some());
        }
        assert_eq!(cli.json(&["mirror"])[0]["issues"], json!([]));
        assert!((0..PACKS).all(|pack| files(pack).iter().all(|path| read(path) == Some(text(pack, round)))));
        assert_eq!(fs::read_dir(cli.path("skills")).unwrap().count(), PACKS + 1);
        assert!(round == 0 || read("p1/added.txt").unwrap() == "Added.");
        cli.put("skills/p1/added.txt", "Added.");
    }
    assert!(cut_short > 0, "no kill came in the middle of a pass");
    assert_eq!(read("mine/SKILL.md").unwrap(), "Mine.");
}
