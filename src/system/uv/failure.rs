//! The facts in uv's explanation of why there is no solution.
//!
//! They only say where to look. Whatever is changed because of them is proved by solving again.

use regex::Regex;

use crate::base::requirement::Requirement;
use crate::base::url::excerpt;
use crate::project::Failure;

const WORD: &str = r"[A-Za-z0-9][^\s]*";

/// None for any other error, and where the index could not be read.
pub(super) fn read(complaint: &str) -> Option<Failure> {
    let (_, text) = complaint.split_once("No solution found")?;
    // uv takes an index that it cannot ask for one that lacks the package.
    if [
        "could not be queried",
        "network was disabled",
        "not found in the cache",
    ]
    .iter()
    .any(|words| text.contains(words))
    {
        return None;
    }
    let markers = Regex::new(r"\{[^{}]*\}|[│╰─▶×]").ok()?;
    let text = markers.replace_all(text, "");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let found = |pattern: &str| -> Vec<Vec<Requirement>> {
        let pattern = Regex::new(&pattern.replace("WORD", WORD)).ok();
        let all = pattern
            .iter()
            .flat_map(|pattern| pattern.captures_iter(&text));
        let words = |found: regex::Captures| {
            let words = found.iter().skip(1).flatten();
            words
                .filter_map(|word| requirement(word.as_str()))
                .collect()
        };
        all.map(words).collect()
    };
    // Also "a depends on b which depends on c", and "a depends on b and c, we can conclude".
    let pairs = [
        r"(WORD) depends? on (WORD)",
        r"depends? on (WORD) which depends on (WORD)",
        r"(WORD) depends? on WORD and (WORD), we",
    ];
    let pairs = pairs.into_iter().flat_map(found);
    let needs = pairs.flat_map(<[_; 2]>::try_from).map(Into::into).collect();
    let python = Regex::new(r"(?:Python ?|only supports )>=(3\.\d+)").ok()?;
    let pythons = python.captures_iter(&text);
    let lead = text.split_once("Because ").map_or(&*text, |(_, rest)| rest);
    Some(Failure {
        required: found(r"(?:[Bb]ecause|and) you require (WORD)(?: and (WORD), we)?").concat(),
        needs,
        unbuilt: (found(r"Wheels are required for `([^`]+)`")
            .concat()
            .into_iter())
        .map(|package| package.name)
        .collect(),
        for_others: found(r"(WORD) ha(?:s|ve) no wheels with a matching").concat(),
        missing: [
            found(r"(WORD) was not found in the"),
            found(r"there (?:is|are) no versions? of (WORD)"),
        ]
        .concat()
        .concat(),
        oldest_python: pythons
            .filter_map(|found| found.get(1)?.as_str().parse().ok())
            .max(),
        wants_prerelease: text.contains("pre-releases weren't enabled"),
        lead: excerpt(lead.split(", we can").next().unwrap_or_default()),
    })
}

/// None for the words of uv's own sentences.
fn requirement(word: &str) -> Option<Requirement> {
    let word = word.trim_end_matches([',', '.', ':']);
    let is_prose = ["one", "all", "you", "which", "and", "requirements"].contains(&word);
    let found = word.parse::<Requirement>().ok();
    found.filter(|found| !is_prose && found.url.is_none() && found.name != "python")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(requirements: &[Requirement]) -> Vec<&str> {
        requirements.iter().map(|own| &*own.text).collect()
    }

    #[test]
    fn a_clash_is_read_however_it_is_wrapped() {
        let failure = read(
            "  × No solution found when resolving dependencies:\n  ╰─▶ Because a==1 depends on b{sys_platform == 'linux'}>=2,<3 and\n\
             you require a==1, we can conclude that you require b>=2,<3.\n And because you require b==1.0 and c, we can conclude",
        )
        .unwrap();
        assert_eq!(texts(&failure.required), ["a==1", "b==1.0", "c"]);
        assert_eq!(failure.needs[0].1.text, "b>=2,<3");
    }

    #[test]
    fn what_is_lacking_is_told_apart() {
        let failure = read(
            "error: No solution found\n cause: Because a==1 has no wheels with a matching platform tag and b was not found in the \
             package registry\n\nhint: Wheels are required for `c` because building from source is disabled",
        )
        .unwrap();
        assert_eq!(
            [texts(&failure.for_others), texts(&failure.missing)],
            [["a==1"], ["b"]]
        );
        assert_eq!(failure.unbuilt, ["c"]);
        assert!(read("No solution found\n hint: An index URL could not be queried").is_none());
        assert!(read("error: Failed to fetch").is_none());
    }
}
