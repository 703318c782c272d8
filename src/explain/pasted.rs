//! Recovers a machine from the block that `check --markdown` writes, or from a bare snapshot.

use memchr::memmem;
use serde::de::IgnoredAny;

use super::pattern::Pattern;
use crate::base::error::Result;
use crate::machine::{Machine, snapshot};

/// What the block starts with.
pub(crate) const REPORT_TITLE: &str = "Report of envcheck";
const LONGEST_SNAPSHOT: usize = 512 << 10;

/// Reads the first snapshot in a tidied passage. If that works, the report is blanked out, since
/// the messages that it speaks of are not the log's own.
pub(super) fn take(text: &mut [u8]) -> Option<Result<Machine>> {
    static OPENING: Pattern = Pattern::new(r"\{\W{1,16}schema\W{2,8}\d+,\W{1,16}envcheck\W");
    let start = OPENING.find(text)?.start();
    let rest = &text[start..text.len().min(start + LONGEST_SNAPSHOT)];
    let lines: Vec<&[u8]> = rest.split_inclusive(|&byte| byte == b'\n').collect();
    let restored: Vec<String> = lines.iter().map(|line| restore(line)).collect();
    let json = restored.concat();

    let mut values = serde_json::Deserializer::from_str(&json).into_iter::<IgnoredAny>();
    let length = match values.next() {
        Some(Ok(_)) => values.byte_offset(),
        _ => json.len(),
    };
    let (_, machine) = snapshot::read_all(&json[..length]).into_iter().next()?;
    if machine.is_ok() {
        let (mut end, mut read) = (start, 0);
        for (line, restored) in lines.iter().zip(&restored) {
            if read < length {
                end += line.len();
                read += restored.len();
            }
        }
        let title = memmem::rfind(&text[..start], REPORT_TITLE.as_bytes());
        let report = text[title.unwrap_or(start)..end].iter_mut();
        report
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
    }
    Some(machine)
}

/// Undoes what mail does to a line. Its break goes, which at worst costs some prose a space.
fn restore(line: &[u8]) -> String {
    let line = String::from_utf8_lossy(line);
    let line = line.trim_start_matches([' ', '\t', '>']);
    let line = line.trim_end_matches(['\r', '\n']);
    let line = line.strip_suffix('=').unwrap_or(line).replace("=3D", "=");
    line.replace(['“', '”'], "\"")
}
