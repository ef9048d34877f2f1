//! When a rule is due, and which rules are refused.

use playbook_app::Caller::User;
use playbook_app::InboxStatus::{Done, Missed};
use playbook_app::{Cause, Code, Rule, Terms};

use super::{Device, HOUR, MINUTE, cron, millis, terms};

#[test]
fn daylight_saving_neither_loses_nor_doubles_a_time() {
    let device = Device::new();
    for (line, zone, after, expected) in [
        ("30 2 * * *", "America/New_York", "2030-03-09T12:00:00Z", ["03-10T03:00:00-04:00", "03-11T02:30:00-04:00"]),
        ("30 1 * * *", "America/New_York", "2030-11-02T12:00:00Z", ["11-03T01:30:00-04:00", "11-04T01:30:00-05:00"]),
        // From within the hour that comes again.
        ("30 1 * * *", "America/New_York", "2030-11-03T06:10:00Z", ["11-04T01:30:00-05:00", "11-05T01:30:00-05:00"]),
        ("*/20 * * * *", "Europe/Berlin", "2030-03-31T00:50:00Z", ["03-31T03:00:00+02:00", "03-31T03:20:00+02:00"]),
        ("15 2 * * *", "Australia/Lord_Howe", "2030-10-05T00:00:00Z", ["10-06T02:30:00+11:00", "10-07T02:15:00+11:00"]),
        ("0 17 * * MON-FRI", "asia/kolkata", "2030-01-04T12:00:00Z", ["01-07T17:00:00+05:30", "01-08T17:00:00+05:30"]),
        // Either day, as in cron.
        ("0 0 13 * 7", "UTC", "2030-02-09T00:00:00Z", ["02-10T00:00:00+00:00", "02-13T00:00:00+00:00"]),
    ] {
        let schedule = device.schedule("report", Terms { zone: zone.into(), ..cron(line) });
        let times = device.app().schedules().times(User, &schedule.id, Some(after), 2).unwrap();
        let times: Vec<_> = times.into_iter().map(|moment| moment.time).collect();
        assert_eq!(times, expected.map(|time| format!("2030-{time}")), "{line} in {zone}");
    }
}

#[test]
fn a_schedule_that_could_never_run_is_refused_with_the_cause() {
    let device = Device::new();
    device.add_steps("job", "inputs: [{name: node, required: true}]\nsteps: [{do: Look at $node}]");
    device.add_steps("vault", "inputs: [{name: key, type: secret, required: true}]\nsteps: [{do: Look}]");
    let once = |at: &str| terms(Rule::Once { at: at.into() });
    let writing = |path: &str, terms| Terms { output: Some(device.path(path)), ..terms };
    let watching = |path: &str| terms(Rule::Folder { path: device.path(path) });
    std::fs::create_dir(device.path("in")).unwrap();
    for (name, terms, cause) in [
        ("report", cron("0 17 * *"), "five parts"),
        ("report", cron("0 0 17 * * *"), "five parts"),
        ("report", cron("0 25 * * *"), "not a cron line"),
        ("report", cron("*/90 * * * *"), "shorter step"),
        ("report", Terms { zone: "est".into(), ..cron("0 9 * * *") }, "America/New_York"),
        ("report", Terms { zone: "new york".into(), ..cron("0 9 * * *") }, "America/New_York"),
        ("report", Terms { output: Some("{Date}.md".into()), ..cron("0 9 * * *") }, "only {date}"),
        ("report", Terms { output: Some("reports/".into()), ..cron("0 9 * * *") }, "is a folder"),
        ("report", cron("@reboot"), "not a cron line"),
        ("report", cron("0 0 30 2 *"), "No date fits"),
        ("report", Terms { zone: "Mars/Olympus".into(), ..cron("0 * * * *") }, "no time zone"),
        ("report", once("2030-01-07 11:00"), "has passed"),
        ("report", once("2030-02-01"), "not a date and time"),
        ("report", once("1/2/2030 9:00"), "not a date and time"),
        ("report", watching("none"), "no folder"),
        ("report", watching("library"), "library"),
        ("report", writing("in/out.md", watching("in")), "start the playbook again"),
        ("report", writing("in", cron("0 * * * *")), "is a folder"),
        ("report", writing("none/out.md", cron("0 * * * *")), "no folder"),
        ("job", cron("0 * * * *"), "node is required"),
        ("vault", cron("0 * * * *"), "never stored"),
        ("reprot", cron("0 * * * *"), "Did you mean report"),
    ] {
        let error = device.app().schedules().add(User, name, terms).unwrap_err();
        assert!(error.message.contains(cause), "{cause}: {error}");
    }
    assert!(device.app().schedules().list(User).unwrap().is_empty());
    let by_agent = device.app().schedules().add(playbook_app::Caller::Agent, "report", cron("0 * * * *"));
    assert_eq!(by_agent.unwrap_err().code, Code::Forbidden);
}

#[tokio::test]
async fn one_late_firing_stands_for_those_that_were_missed_and_its_result_is_written() {
    let device = Device::new();
    let output = Some(device.path("report-{date}-{time}.md"));
    device.schedule(
        "report",
        Terms { arguments: "sales".into(), output, zone: "Asia/Tokyo".into(), ..cron("0 * * * *") },
    );
    assert!(device.after(29 * MINUTE).await.is_empty());
    let fired = device.after(4 * HOUR).await;
    assert_eq!(fired.iter().map(|firing| firing.due.0).collect::<Vec<_>>(), [millis("2030-01-07T15:00:00Z")]);
    assert_eq!(device.read("report-2030-01-08-0000.md"), "Report on sales.\n");
    assert_eq!(device.statuses(), [Done, Missed]);
    assert!(device.inbox()[1].note.starts_with("It was missed 3 times from Mon 7 Jan 2030, 21:00 on"));
    assert!(device.after(0).await.is_empty());

    let app = device.app();
    assert!(app.chat().list_conversations(User, "").unwrap().is_empty());
    assert_eq!(app.chat().list_conversations(User, "sales").unwrap().len(), 1);
    app.firings().open_as_conversation(User, &fired[0].id).unwrap();
    assert_eq!(app.chat().list_conversations(User, "").unwrap()[0].title, "report: Tue 8 Jan 2030, 00:00");
}

#[tokio::test]
async fn a_clock_that_was_wrong_by_decades_costs_one_firing_and_no_more() {
    let device = Device::new();
    let schedule = device.schedule("report", cron("* * * * *"));
    let decades = 50 * 365 * 24 * HOUR;
    let fired = device.after(decades).await;
    assert_eq!(fired[0].due.0, millis("2030-01-07T11:30:00Z") + decades);
    assert_eq!(device.app().firings().history(User, &schedule.id).unwrap()[1].cause, Cause::Gap { times: 10_000 });
    assert!(device.after(-decades).await.is_empty());
    assert_eq!(device.after(MINUTE).await.len(), 1);
}
