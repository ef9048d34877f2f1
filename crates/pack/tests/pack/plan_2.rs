//! What version 2 of playbook.yaml adds.

use std::collections::BTreeMap;

use playbook_pack::{Input, Plan};

const INPUTS: &str = "inputs:
  - {name: env, choices: [staging, Production]}
  - {name: count, type: number}
  - {name: tell, type: yes-no}
  - {name: token, type: secret}
";

fn read(text: &str) -> Result<Plan, String> {
    Plan::read(text.as_bytes()).map(Option::unwrap).map_err(|error| error.to_string())
}

#[test]
fn a_value_is_checked_and_spelt_in_one_way() {
    let inputs = read(&format!("playbook: 2\n{INPUTS}")).unwrap().inputs;
    let given =
        |pairs: &[(&str, &str)]| pairs.iter().map(|(a, b)| (a.to_string(), b.to_string())).collect::<BTreeMap<_, _>>();
    let values = Input::values(&inputs, &given(&[("env", " production"), ("count", "2.5")]));
    assert_eq!(values, given(&[("env", "Production"), ("count", "2.5"), ("tell", "no")]));
    for (name, value, wanted) in [
        ("env", "prod", "one of staging"),
        ("count", "1,5", "a number"),
        ("count", "NaN", "a number"),
        ("tell", "maybe", "yes or no"),
    ] {
        let faults = Input::faults(&inputs, &given(&[(name, value)]));
        assert!(faults.len() == 1 && faults[0].to_string().contains(wanted), "{faults:?}");
    }
}

#[test]
fn what_cannot_work_is_refused_with_its_cause() {
    for (rest, cause) in [
        ("  - {name: key, type: secret, default: x}", "cannot have a default"),
        ("  - {name: size, type: number, default: big}", "a number"),
        ("  - {name: pick, type: choice}", "go together"),
        ("steps: [{do: A, when: {input: env, is: prod}}]", "one of staging"),
        ("steps: [{do: A, when: {input: token, is: x}}]", "secret"),
        ("steps: [{do: A, when: env == staging}]", "{input: env, is: production}"),
        ("steps: [{do: A, id: a, when: {step: a, is: done}}]", "No earlier step"),
        ("rollback: [{do: A}]", "needs `steps`"),
    ] {
        let error = read(&format!("playbook: 2\n{INPUTS}{rest}\n")).unwrap_err();
        assert!(error.contains(cause), "{rest}: {error}");
    }
}

#[test]
fn a_file_that_uses_a_new_key_must_say_so() {
    for rest in [
        INPUTS,
        "steps: [{do: A, id: a}, {do: B, when: {step: a, is: failed}}]",
        "steps: [{do: A}]\nrollback: [{do: B}]",
    ] {
        assert!(read(&format!("playbook: 1\n{rest}")).unwrap_err().contains("needs `playbook: 2`"), "{rest}");
        read(&format!("playbook: 2\n{rest}")).unwrap();
    }
    assert!(read("playbook: 3").unwrap_err().contains("Update the app"));
}
