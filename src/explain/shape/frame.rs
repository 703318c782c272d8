//! One frame of a Python traceback, and whose code it is.

use std::sync::LazyLock;

use super::lines::Line;
use crate::explain::pattern::Pattern;

const MODULE: &str = "<module>";

#[derive(Clone)]
pub(in crate::explain) struct Frame {
    /// With forward slashes.
    pub path: String,
    pub function: String,
    pub line: Option<String>,
}

impl Frame {
    /// Reads a frame as Python, IPython, rich or pytest prints it.
    pub(super) fn read(line: &Line) -> Option<Self> {
        static FORMS: LazyLock<[Pattern; 4]> = LazyLock::new(|| {
            [
                r#"\bFile ("|\xe2\x80\x9c)(?<path>[^"]+?)("|\xe2\x80\x9d), line (?<line>\d+)(, in (?<function>\S+))?"#,
                r"^\W*File (?<path>[^\x22]+?):(?<line>\d+)(, in (?<function>[\w.<>]+)|$)",
                r"^[\s\x80-\xff]*(?<path><ipython\S+|\S[^\x22(=]*\.py)(:(?<line>\d+):?)? in (?<function><[\w :]+>|[\w.]+)(\(.*|[\s\x80-\xff]*)$",
                r"^\s*(?<path>(Cell|Input) In ?\[\d*\])(, line (?<line>\d+))?(, in (?<function>[\w.]+))?",
            ]
            .map(Pattern::new)
        });
        let cues = ["File ", ".py", "<ipython", " In"];
        cues.iter().find(|cue| line.has(cue))?;
        let mut groups = FORMS.iter().find_map(|form| form.groups(line.text))?;
        let function = groups.remove("function");
        let function = function.filter(|name| !name.starts_with("<cell"));
        Some(Self {
            path: groups.remove("path")?.replace('\\', "/").replace("//", "/"),
            function: function.unwrap_or_else(|| MODULE.to_owned()),
            line: groups.remove("line"),
        })
    }

    pub(in crate::explain) fn file(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub(in crate::explain) fn package(&self) -> Option<&str> {
        package_of(&self.path)
    }

    /// Python's own library, which is never the one at fault.
    pub(in crate::explain) fn is_standard(&self) -> bool {
        let path = self.path.to_ascii_lowercase();
        let in_windows_library = self.path.contains(":/") && path.contains("/lib/");
        self.package().is_none()
            && (path.starts_with("<frozen")
                || path.contains("importlib/")
                || path.contains("/lib/python")
                || path.contains("/lib64/python")
                || in_windows_library)
    }

    /// A module's own statements, which run when it is imported or started.
    pub(super) fn is_module(&self) -> bool {
        self.function == MODULE
    }

    /// These functions of vLLM and SGLang have returned by the time that they serve.
    pub(super) fn starts_a_server(&self) -> bool {
        let functions = [
            "setup_server",
            "from_engine_args",
            "from_vllm_config",
            "create_engine_config",
            "prepare_server_args",
            "_launch_subprocesses",
        ];
        functions.contains(&&*self.function)
    }

    /// Where the traceback of an exception starts, if nothing caught it.
    pub(super) fn is_outermost(&self) -> bool {
        self.is_module()
            || ["_run_module_as_main", "_bootstrap", "run_code"].contains(&&*self.function)
    }
}

/// The installed package that a path lies in, by the name that imports it.
pub(in crate::explain) fn package_of(path: &str) -> Option<&str> {
    let (_, within) = path.split_once("-packages").filter(|(before, _)| {
        let folder = before.to_ascii_lowercase();
        folder.ends_with("site") || folder.ends_with("dist")
    })?;
    let mut folders = within.split(['/', '\\']).filter(|part| !part.is_empty());
    let first = folders.find(|folder| !folder.ends_with(".egg"))?;
    let mut words = first.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.next().filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explain::excerpt::Position;

    #[test]
    fn every_printer_of_tracebacks_is_read() {
        for (text, function) in [
            (
                r#"  File "C:\e\Lib\site-packages\timm\a.py", line 3, in f"#,
                "f",
            ),
            ("File ~/e/site-packages/timm/a.py:3, in f(x)", "f"),
            ("File /e/site-packages/timm/a.py:3", MODULE),
            ("/e/dist-packages/timm/a.py in <module>", MODULE),
            ("│ /e/site-packages/timm-1.egg/timm/a.py:3 in f   │", "f"),
            (r".venv\Lib\site-packages\timm\a.py:3: in f", "f"),
        ] {
            let line = Line {
                at: Position::START,
                text: text.as_bytes(),
                follows_blank: false,
            };
            let frame = Frame::read(&line).unwrap();
            assert_eq!(
                (frame.package(), &*frame.function),
                (Some("timm"), function)
            );
        }
    }
}
