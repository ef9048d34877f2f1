//! Other people's playbooks in a mirror.

use playbook_app::Caller::User;
use playbook_app::{ConsentState, Draft};

use super::{choice, names, pass, read};
use crate::team::Team;

#[tokio::test(flavor = "multi_thread")]
async fn one_is_mirrored_only_with_consent_and_a_change_to_its_powers_waits() {
    let team = Team::start().await;
    let (ops, me) = (team.member("ops").await, team.member("support").await);
    ops.share(&ops.add("deploy", "Deploy the site", "Build.\n")).await;
    let added = me.add_offer("deploy").await;
    me.add("deploy", "My own way", "Mine.\n");
    let root = me.folder.path().join("skills");
    me.folders().save_mirror(User, &choice(&root)).unwrap();
    let state = || me.folders().list_mirror_consents(User).unwrap()[0].state;
    assert_eq!((names(&root), state()), (vec!["deploy".into()], ConsentState::NotGiven));

    let review = || me.folders().review_mirror_consent(User, &added.id).unwrap();
    let first = review().revision;
    me.folders().give_mirror_consent(User, &added.id, &first).unwrap();
    let theirs = || read(root.join("ops-deploy/SKILL.md"));
    assert!(theirs().contains("name: ops-deploy"));

    let update = async |body: &str| {
        ops.share(&ops.save(&Draft { body: body.into(), ..ops.draft("deploy") })).await;
        me.sharing().sync(User).await.unwrap();
        me.sharing()
            .accept_update(User, &added.id, &me.sharing().review_update(User, &added.id).unwrap().unwrap().revision)
            .unwrap();
        pass(&me);
    };
    update("Build twice.\n").await;
    assert!(theirs().contains("twice") && state() == ConsentState::Given);
    update("Build at !`date`.\n").await;
    assert!(theirs().contains("twice") && state() == ConsentState::Changed);

    assert_eq!(review().powers.commands, ["date"]);
    assert_eq!(me.folders().give_mirror_consent(User, &added.id, &first).unwrap_err().code.as_str(), "changed");
    me.folders().give_mirror_consent(User, &added.id, &review().revision).unwrap();
    assert!(theirs().contains("date"));

    me.folders().withdraw_mirror_consent(User, &added.id).unwrap();
    assert_eq!(names(&root), ["deploy"]);
}
