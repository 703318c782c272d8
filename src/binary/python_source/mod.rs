//! What a Python file does as it is imported, read from its text: the modules that it imports, and
//! the names that it takes from them.

mod lines;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use memchr::memmem;

use lines::{Block, Lines, first_word, is_name_character};

/// How surely a statement runs, and its failure stops the import. The surest is the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    /// In a `try`, so the program may go on without it.
    Guarded,
    /// Under a condition.
    Maybe,
    Always,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Action {
    /// `import module`, or `from module import names`. A relative module starts with dots.
    Import { module: String, names: Vec<String> },
    /// A dotted name that starts with a module, such as `torch.utils._pytree.register_constant`.
    Use(String),
    /// A call of a function by its bare name, also as a decorator.
    Call(String),
}

pub(crate) type Statement = (Certainty, Action);

/// A name, and the module that `import` has bound to it. None once it means something else.
type Binding = (String, Option<String>);

/// Few functions are called on import, so a body is read when it is asked for.
#[derive(Debug)]
struct Function {
    signature: String,
    place: Range<usize>,
    /// How many of the module's bindings come before it.
    bindings: usize,
    body: OnceCell<Vec<Statement>>,
}

#[derive(Debug, Default)]
pub(crate) struct Source {
    pub statements: Vec<Statement>,
    functions: HashMap<String, Function>,
    bindings: Vec<Binding>,
}

/// What a module may do beyond itself. Finding it takes every line, so it waits for a reason.
#[derive(Debug, Default)]
pub(crate) struct SideEffects {
    /// Attributes that it sets on other objects, which may be modules that lacked them.
    pub patches: Vec<String>,
    /// It changes where modules are found, so a module that is not on the disk may still import.
    pub redirects_imports: bool,
    /// If it loads a library by its path: whether it goes on when that fails.
    pub survives_loading: Option<bool>,
}

impl Source {
    pub(crate) fn of(text: &str) -> Self {
        Self::default().read(text, Certainty::Always)
    }

    /// What a top-level function does. `text` is the module's.
    pub(crate) fn function(&self, name: &str, text: &str) -> Option<&[Statement]> {
        let function = self.functions.get(name)?;
        let (text, known) = (
            text.get(function.place.clone())?,
            self.bindings.get(..function.bindings)?,
        );
        Some(function.body.get_or_init(|| {
            let mut body = Self {
                bindings: known.to_vec(),
                ..Self::default()
            };
            body.unbind(function.signature.split(['(', ',']).skip(1));
            body.read(text, Certainty::Maybe).statements
        }))
    }

    pub(crate) fn defines(&self, function: &str) -> bool {
        self.functions.contains_key(function)
    }

    /// `after_return` is how surely what follows a `return` runs.
    fn read(mut self, text: &str, after_return: Certainty) -> Self {
        let mut lines = Lines::new(text);
        let mut at_most = Certainty::Always;
        while let Some(line) = lines.next() {
            let (word, rest) = first_word(line.code);
            let certainty = line.certainty.min(at_most);
            let actions = match line.opens {
                Some(Block::Function) => {
                    let (name, signature) = (first_word(rest).0.to_owned(), rest.to_owned());
                    let function = Function {
                        signature,
                        place: lines.skip_block(),
                        bindings: self.bindings.len(),
                        body: OnceCell::new(),
                    };
                    self.functions.insert(name, function);
                    continue;
                }
                Some(Block::OutOfSight) => {
                    lines.skip_block();
                    continue;
                }
                Some(Block::Runs(_)) => {
                    let looped = rest.split(" in ").take(usize::from(word == "for"));
                    self.unbind(
                        looped
                            .flat_map(|it| it.split(','))
                            .chain(rest.split(" as ").skip(1)),
                    );
                    Vec::new()
                }
                None if word == "import" => self.imports(rest),
                None if word == "from" => Vec::from_iter(from_import(rest)),
                None => {
                    let (target, value) = assignment(line.code);
                    let actions = self.uses(value);
                    self.unbind(target.split(','));
                    actions
                }
            };
            if word == "return"
                || word == "yield"
                || (line.opens.is_some() && rest.contains(": return"))
            {
                at_most = after_return;
            }
            self.statements
                .extend(actions.into_iter().map(|action| (certainty, action)));
        }
        self
    }

    fn module_named(&self, name: &str) -> Option<&str> {
        self.bindings
            .iter()
            .rfind(|(own, _)| own == name)?
            .1
            .as_deref()
    }

    /// Each of the `targets` may start with a name that gets a new value.
    fn unbind<'t>(&mut self, targets: impl Iterator<Item = &'t str>) {
        for target in targets {
            let (name, rest) = first_word(target.trim_start_matches([' ', '*', '(']));
            if !rest.starts_with(['.', '[']) && self.module_named(name).is_some() {
                self.bindings.push((name.to_owned(), None));
            }
        }
    }

    fn imports(&mut self, list: &str) -> Vec<Action> {
        let list = list.split(';').next().unwrap_or_default();
        let import = |item: &str| {
            let mut words = item.split_whitespace();
            let module = words.next()?.to_owned();
            let top = module.split('.').next()?;
            let (name, bound) = words.nth(1).map_or((top, top), |alias| (alias, &module));
            self.bindings
                .push((name.to_owned(), Some(bound.to_owned())));
            let names = Vec::new();
            Some(Action::Import { module, names })
        };
        list.split(',').filter_map(import).collect()
    }

    /// Only of a statement that evaluates all its parts.
    fn uses(&self, value: &str) -> Vec<Action> {
        let conditional = [" if ", " or ", " and ", " for ", "lambda", "assert ", ":"];
        if conditional.iter().any(|part| value.contains(part)) {
            return Vec::new();
        }
        let of_module = |dotted: &str| {
            let (head, rest) = dotted.split_once('.')?;
            Some(Action::Use(format!("{}.{rest}", self.module_named(head)?)))
        };
        let dotted_names = value.split(|c| !is_name_character(c) && c != '.');
        let mut actions: Vec<Action> = dotted_names.filter_map(of_module).collect();
        let (name, rest) = first_word(value.trim_start_matches('@'));
        if rest.starts_with('(') || (value.starts_with('@') && rest.is_empty()) {
            actions.push(Action::Call(name.to_owned()));
        }
        actions
    }
}

impl SideEffects {
    pub(crate) fn of(text: &str) -> Self {
        let (mut effects, mut lines) = (Self::default(), Lines::new(text));
        let may_load = names_a_loader(text);
        while let Some(line) = lines.next() {
            let (code, word) = (line.code, first_word(line.code).0);
            if word == "raise" && effects.survives_loading.is_some() {
                effects.survives_loading = Some(false);
            }
            if may_load && word != "def" && names_a_loader(code) {
                let so_far = effects.survives_loading.unwrap_or(true);
                effects.survives_loading = Some(so_far && line.certainty == Certainty::Guarded);
            }
            effects.redirects_imports |=
                word == "sys" && !code.starts_with("sys.std") && code.contains(['(', '[']);
            if !line.is_out_of_sight
                && line.opens.is_none()
                && let Some((_, attribute)) = assignment(code).0.rsplit_once('.')
            {
                effects.patches.push(attribute.to_owned());
            }
        }
        effects
    }
}

/// Whether it has a call that loads a library by its path.
pub(crate) fn names_a_loader(text: &str) -> bool {
    ["load_library(", "CDLL(", "LoadLibrary("]
        .iter()
        .any(|call| text.contains(call))
}

/// The target, which may be empty, and the value.
fn assignment(code: &str) -> (&str, &str) {
    let first = code
        .split_once('=')
        .and_then(|(target, value)| Some((target.strip_suffix(' ')?, value.strip_prefix(' ')?)));
    first
        .filter(|(target, _)| !target.contains('('))
        .unwrap_or(("", code))
}

fn from_import(rest: &str) -> Option<Action> {
    let statement = rest.split(';').next()?;
    let (module, names) = statement.split_once(" import")?;
    let names = names.split([',', '(', ')']);
    let names = names.filter_map(|item| item.split_whitespace().next());
    Some(Action::Import {
        module: module.trim().to_owned(),
        names: names.map(str::to_owned).collect(),
    })
}

/// Ways to get a submodule that is not on the disk.
const IMPORT_HOOKS: [&str; 3] = ["sys.modules", "__path__", "meta_path"];

/// Whether a module with this text surely has no attribute `name`.
pub(crate) fn lacks(text: &str, name: &str) -> bool {
    /// Ways to get names that the text does not spell. torch's `_c10d_init()` adds some from C++.
    const INDIRECT: [&str; 8] = [
        "import *",
        "globals()",
        "locals()",
        "vars()",
        "exec(",
        "_init()",
        "__getattr__,",
        "__getattr__ =",
    ];
    let is_of_module = |at: usize| !text[at..].split(')').take(1).any(|it| it.contains("self"));
    !name.starts_with("__")
        && lacks_submodule(text, name)
        && !has_code(text, &INDIRECT)
        && !memmem::find_iter(text.as_bytes(), "def __getattr__(").any(is_of_module)
}

/// Whether a package with this `__init__.py` surely does not supply a submodule that has no file.
pub(crate) fn lacks_submodule(text: &str, name: &str) -> bool {
    !spells(text, name) && !has_code(text, &IMPORT_HOOKS)
}

pub(crate) fn spells(text: &str, name: &str) -> bool {
    let is_whole_word = |at: usize| {
        !text[..at].ends_with(is_name_character)
            && !text[at + name.len()..].starts_with(is_name_character)
    };
    name.is_empty() || memmem::find_iter(text.as_bytes(), name).any(is_whole_word)
}

/// Comments and docstrings do not count.
fn has_code(text: &str, phrases: &[&str]) -> bool {
    let has_one = |text: &str| phrases.iter().any(|phrase| text.contains(phrase));
    let mut lines = Lines::new(text);
    has_one(text) && std::iter::from_fn(|| Some(has_one(lines.next()?.code))).any(|has| has)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(statements: &[Statement]) -> Vec<String> {
        let show = |(certainty, action): &Statement| match action {
            Action::Import { module, names } => {
                format!("{certainty:?} {module}:{}", names.join(","))
            }
            Action::Use(name) => format!("{certainty:?} {name}"),
            Action::Call(name) => format!("{certainty:?} {name}()"),
        };
        statements.iter().map(show).collect()
    }

    #[test]
    fn each_statement_is_as_sure_as_its_blocks() {
        let text = "'''\nimport in_a_string \\'''\n'''\nimport a.b as c, d  # import e\n\
             from .f import (g as h,  # (\n    i)\r\nfrom . import \\\n j\n\
             try:\n    import k\nexcept ImportError:\n    k = None\n\
             if x: import one_line\nif y:\n\timport l\nif TYPE_CHECKING:\n    import m\n\
             @register\nclass N:\n    o = c.p\n    q: d.r\n    def method(self):\n        import s\n\
             t = d.u if v else None\nd.w = 1\n\
             def register(x):\n    d.y(x)\n    if x:\n        return\n    d.z()\n";
        let source = Source::of(text);
        assert_eq!(
            shown(&source.statements),
            [
                "Always a.b:",
                "Always d:",
                "Always .f:g,i",
                "Always .:j",
                "Guarded k:",
                "Maybe l:",
                "Always register()",
                "Always a.b.p",
            ]
        );
        assert_eq!(
            shown(source.function("register", text).unwrap()),
            ["Always d.y", "Maybe d.z"]
        );
        assert_eq!(SideEffects::of(text).patches, ["w"]);
    }

    #[test]
    fn a_body_ends_at_a_statement_and_not_in_a_string_or_a_bracket() {
        let text = "class A:\n  def f(self):\n    x = '\"\"\"'\n    y = '''\nimport a\n'''\n\
                    # comment\n\n    z = (1,\n2)\n    import b\n  import c\nimport d";
        assert_eq!(
            shown(&Source::of(text).statements),
            ["Always c:", "Always d:"]
        );
    }

    #[test]
    fn a_name_means_a_module_only_from_its_import_until_it_is_bound_again() {
        let text = "import a, b, c, d, e\nif x: return_code = 1\n\
                    def f(x: a.T, *b):\n  a.used(b.own, later.own)\n\
                    import later\nc = c.used\nfor i, d in x: pass\nwith x as e: pass\nc.own(d.own, e.own)";
        let source = Source::of(text);
        assert_eq!(
            shown(&source.statements[5..]),
            ["Always later:", "Always c.used"]
        );
        assert_eq!(
            shown(source.function("f", text).unwrap()),
            ["Always a.used"]
        );
    }

    #[test]
    fn a_failure_to_load_is_survived_only_if_it_is_not_raised_again() {
        let attempt = "try:\n    torch.ops.load_library(x)\nexcept OSError:\n    ";
        assert_eq!(
            SideEffects::of(&format!("{attempt}pass")).survives_loading,
            Some(true)
        );
        assert_eq!(
            SideEffects::of(&format!("{attempt}raise")).survives_loading,
            Some(false)
        );
        assert_eq!(
            SideEffects::of("lib = ctypes.CDLL(x)").survives_loading,
            Some(false)
        );
    }

    #[test]
    fn a_name_is_lacking_only_where_the_text_shows_all_names() {
        let text = "TypeIsh = 1\nclass A:\n    def __getattr__(self, name): pass\n";
        assert!(lacks(text, "TypeIs"));
        assert!(lacks_submodule(
            "from .transforms import *",
            "functional_tensor"
        ));
        assert!(!lacks_submodule("sys.modules[__name__] = other", "api"));
        assert!(lacks(
            "def _no_init(self): 'as exec() does' # globals()",
            "TypeIs"
        ));
        for more in [
            "TypeIs = 1",
            "from x import *",
            "def __getattr__(name): pass",
        ] {
            assert!(!lacks(&format!("{text}{more}"), "TypeIs"), "{more}");
        }
    }

    #[test]
    fn no_text_causes_a_panic() {
        let pieces = [
            "import ", "from ", "def ", "a", ".", "'", "\"\"\"", "\\", "\n", "(", "显", ":", " = ",
            "#",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let statements = (0..3000).map(|_| {
            let text: String = (0..12).filter_map(|_| random.choice(pieces)).collect();
            usize::from(lacks(&text, "a"))
                + SideEffects::of(&text).patches.len()
                + Source::of(&text).statements.len()
        });
        assert!(statements.sum::<usize>() > 100);
    }
}
