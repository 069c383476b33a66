use super::*;

#[test]
fn percentages_round_up_in_both_fields() {
    assert_eq!(Rule::MinAvailable(Amount::Percent(75)).counts(3, 3).allowed, 0);
    assert_eq!(Rule::MaxUnavailable(Amount::Percent(10)).counts(1, 1).allowed, 1);
    assert_eq!(Amount::Percent(100).of(u32::MAX), u32::MAX);
}

#[test]
fn every_size_from_the_smallest_drainable_allows_an_eviction_and_none_below_it() {
    let amounts = (0..=100).flat_map(|n| [Amount::Pods(n), Amount::Percent(n)]);
    let rules = amounts.flat_map(|amount| [Rule::MinAvailable(amount), Rule::MaxUnavailable(amount)]);
    for rule in rules.chain([Rule::Neither]) {
        for size in 1..250 {
            let is_drainable = rule.smallest_drainable().is_some_and(|smallest| size >= smallest);
            assert_eq!(rule.counts(size, size).allowed > 0, is_drainable, "{rule} of {size}");
        }
    }
}

#[test]
fn a_rule_that_the_api_server_would_refuse_names_its_fault() {
    for (spec, fault) in [
        (r#"{"minAvailable": 1, "maxUnavailable": 1}"#, "cannot both be set"),
        (r#"{"minAvailable": -1}"#, "minAvailable cannot be negative"),
        (r#"{"maxUnavailable": "1"}"#, "without quotes"),
        (r#"{"maxUnavailable": "101%"}"#, "up to 100%"),
    ] {
        let json = format!(r#"{{"spec": {spec}}}"#);
        let error = decode(
            Payload::Json(json.as_bytes()),
            &Resource::named_by_object(&format!("policy/{}", "v1"), "PodDisruptionBudget", true),
        )
        .err()
        .unwrap()
        .to_string();
        assert!(error.contains(fault), "{spec}: {error}");
    }
}
