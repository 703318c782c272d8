//! uv's two forms of an answer.

use toml_edit::{DocumentMut, Item, Table, Value};

use crate::base::text::package_key;
use crate::project::{Release, Releases};

/// Lines such as `sympy==1.14.0  # via torch, -r wanted.txt`.
pub(super) fn of_pins(text: &str) -> Releases {
    let release = |line: &str| {
        let (pin, via) = line.split_once("# via").unwrap_or((line, ""));
        let (name, version) = pin.trim().split_once("==")?;
        let via = via.split(',').map(str::trim);
        Some(Release {
            name: package_key(name.split('[').next()?),
            version: version.split([' ', ';']).next()?.parse().ok()?,
            via: (via
                .filter(|by| !by.is_empty() && !by.starts_with('-'))
                .map(package_key))
            .collect(),
            wheels: Vec::new(),
            month: None,
        })
    };
    Releases(text.lines().filter_map(release).collect())
}

/// A pylock.toml.
pub(super) fn of_lock(text: &str) -> Releases {
    let release = |package: &Table| {
        let wheels = package.get("wheels").and_then(Item::as_array);
        let wheels = || {
            wheels
                .into_iter()
                .flatten()
                .filter_map(Value::as_inline_table)
        };
        let names = wheels().filter_map(|wheel| {
            let name = ["name", "url", "path"]
                .into_iter()
                .find_map(|key| wheel.get(key));
            Some(name?.as_str()?.to_owned())
        });
        let dates = wheels().filter_map(|wheel| wheel.get("upload-time")?.as_datetime()?.date);
        Some(Release {
            name: package_key(package.get("name")?.as_str()?),
            version: package.get("version")?.as_str()?.parse().ok()?,
            via: Vec::new(),
            wheels: names.collect(),
            month: (dates.map(|date| u32::from(date.year) * 12 + u32::from(date.month))).min(),
        })
    };
    let document: DocumentMut = text.parse().unwrap_or_default();
    let packages = document.get("packages").and_then(Item::as_array_of_tables);
    Releases(packages.into_iter().flatten().filter_map(release).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_are_read() {
        let pins = of_pins("Jinja2==3.1.6   # via -r wanted.txt, torch\ntorch==2.5.1\n").0;
        assert_eq!(
            (&*pins[0].name, &pins[0].via),
            ("jinja2", &vec!["torch".to_owned()])
        );
        assert_eq!(
            (pins[1].version.to_string(), pins[1].via.len()),
            ("2.5.1".to_owned(), 0)
        );
        let lock = "[[packages]]\nname = 'a'\nversion = '1'\n\
                    wheels = [{ url = 'https://a.example/a-1-py3-none-any.whl', upload-time = 2020-09-10T18:04:51Z }]";
        let release = &of_lock(lock).0[0];
        assert_eq!(
            (release.wheels.len(), release.month),
            (1, Some(2020 * 12 + 9))
        );
    }
}
