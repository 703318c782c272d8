//! Follows what importing each GPU package would run, through the text of its modules.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::catalog::{Catalog, Role, top_of};
use super::files::Audit;
use crate::binary::python_source::{self, Action, Certainty, SideEffects, Source, Statement};
use crate::machine::health::ImportFailure;
use crate::matrix::{Kind, Matrix};
use crate::system::probe::python::paths::name;
use crate::system::probe::system::{entries, read_small};

/// torch imports about a thousand. The limit bounds the work.
const MOST_MODULES: usize = 20_000;
const DEEPEST_CALL: usize = 3;

/// How far a walk goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// What each package surely runs of its own modules. Only that can fail.
    Sure,
    /// Also what it may run, which can supply what is lacking, or survive a failure.
    Own,
    /// Also the frameworks, and what a package requires.
    All,
}

struct Module {
    /// The folders of its submodules. None for a module that is no package.
    folders: Vec<PathBuf>,
    /// None for a compiled module, and for a package without `__init__.py`.
    file: Option<PathBuf>,
    text: OnceCell<Option<String>>,
    source: OnceCell<Source>,
    side_effects: OnceCell<SideEffects>,
}

pub(super) struct Failure {
    pub import: ImportFailure,
    /// Whether a whole top-level module is not there.
    pub is_absent: bool,
    /// False where the name may be supplied in a way that the text does not show.
    pub is_sure: bool,
}

pub(super) struct Walk<'a> {
    catalog: &'a Catalog<'a>,
    listings: HashMap<OsString, HashSet<String>>,
    modules: HashMap<String, Option<Rc<Module>>>,
    reached: HashMap<String, Certainty>,
    waiting: Vec<(String, Certainty)>,
    /// The modules whose files are damaged, each with the first import that needs it.
    damaged: HashMap<String, Option<String>>,
    /// For each name that has been looked for, as a submodule or not: whether its parent lacks it.
    lacking: HashMap<(String, bool), bool>,
    /// What runs less surely than this is not read.
    least: Certainty,
    /// The module whose import is being followed.
    root: String,
    pub failures: Vec<Failure>,
}

impl<'a> Walk<'a> {
    pub(super) fn of(catalog: &'a Catalog<'a>, audits: &[Audit], depth: Depth) -> Self {
        let is_deep = depth == Depth::All;
        let faults = audits.iter().flat_map(|audit| &audit.faults);
        let mut walk = Self {
            catalog,
            listings: HashMap::new(),
            modules: HashMap::new(),
            reached: HashMap::new(),
            waiting: Vec::new(),
            damaged: faults
                .filter_map(|it| Some((module_of(&it.path)?, None)))
                .collect(),
            lacking: HashMap::new(),
            least: if depth == Depth::Sure {
                Certainty::Always
            } else {
                Certainty::Maybe
            },
            root: String::new(),
            failures: Vec::new(),
        };
        for (index, entry) in catalog.with_role(Role::Gpu) {
            let is_framework = entry.name == "torch"
                || Matrix::built_in()
                    .family_of_kind(&entry.name, Kind::Framework)
                    .is_some();
            let Some(root) = entry.main_module().filter(|_| is_deep || !is_framework) else {
                continue;
            };
            walk.root = root.to_owned();
            walk.import(root, root, Certainty::Always);
            while let Some((module, certainty)) = walk.waiting.pop() {
                if is_deep || catalog.provider_of(&module) == Some(index) {
                    walk.enter(&module, certainty);
                }
            }
        }

        walk
    }

    pub(super) fn reached(&self, module: &str) -> Option<Certainty> {
        self.reached.get(module).copied()
    }

    /// The import that needs this damaged file.
    pub(super) fn stopped_by(&self, path: &str) -> Option<&str> {
        self.damaged.get(&module_of(path)?)?.as_deref()
    }

    /// Whether the package loads libraries by their paths, and always goes on when that fails.
    pub(super) fn survives_loading(&self, top: &str) -> bool {
        let own = self.entered().filter(|(name, _)| top_of(name) == top);
        let loading =
            own.filter(|(_, module)| module.text().is_some_and(python_source::names_a_loader));
        let answers = loading.filter_map(|(_, module)| module.side_effects().survives_loading);
        answers.min() == Some(true)
    }

    pub(super) fn text_of(&self, module: &str) -> Option<&str> {
        self.modules.get(module)?.as_ref()?.text()
    }

    fn entered(&self) -> impl Iterator<Item = (&String, &Module)> {
        let found = self
            .modules
            .iter()
            .filter_map(|(name, module)| Some((name, module.as_deref()?)));
        found.filter(|(_, module)| module.source.get().is_some())
    }

    /// Whether some module sets the name that is wanted, or the importer's package redirects it.
    pub(super) fn is_patched(&self, failure: &Failure) -> bool {
        let ImportFailure {
            importer, wanted, ..
        } = &failure.import;
        let last = wanted.rsplit('.').next().unwrap_or_default();
        let mut naming = self
            .entered()
            .filter(|(_, module)| module.text().is_some_and(|text| text.contains(last)));
        naming.any(|(name, module)| {
            let effects = module.side_effects();
            let redirects = effects.redirects_imports && top_of(name) == top_of(importer);
            effects.patches.iter().any(|it| it == last) || (redirects && !failure.is_absent)
        })
    }

    fn enter(&mut self, name: &str, certainty: Certainty) {
        if self.reached(name) >= Some(certainty) || self.reached.len() > MOST_MODULES {
            return;
        }
        self.reached.insert(name.to_owned(), certainty);
        if let Some(module) = self.find(name).filter(|_| certainty >= self.least) {
            self.run(name, &module, &module.source().statements, certainty, 0);
        }
    }

    fn run(
        &mut self,
        name: &str,
        module: &Module,
        statements: &[Statement],
        outer: Certainty,
        depth: usize,
    ) {
        for (own, action) in statements {
            let certainty = outer.min(*own);
            match action {
                Action::Import {
                    module: from,
                    names,
                } => {
                    if let Some(from) = absolute(from, name, module)
                        && self.import(name, &from, certainty)
                    {
                        names
                            .iter()
                            .for_each(|it| self.take(name, &from, it, certainty));
                    }
                }
                Action::Use(dotted) if certainty == Certainty::Always => self.look_up(name, dotted),
                Action::Call(function) if certainty >= self.least && depth < DEEPEST_CALL => {
                    if let Some((home_name, home)) = self.home_of(function, name, module)
                        && let Some(body) = home
                            .source()
                            .function(function, home.text().unwrap_or_default())
                    {
                        self.run(&home_name, &home, body, certainty, depth + 1);
                    }
                }
                _ => {}
            }
        }
    }

    /// The module that defines a function: this one, or one of its package that it imports from.
    fn home_of(
        &mut self,
        function: &str,
        name: &str,
        module: &Module,
    ) -> Option<(String, Rc<Module>)> {
        let source = module.source();
        let imported = source
            .statements
            .iter()
            .rev()
            .find_map(|(_, action)| match action {
                Action::Import {
                    module: from,
                    names,
                } if names.iter().any(|it| it == function) => absolute(from, name, module),
                _ => None,
            });
        let own = source.defines(function).then(|| name.to_owned());
        let home = own
            .or(imported)
            .filter(|home| top_of(home) == top_of(name))?;
        Some((home.clone(), self.find(&home)?))
    }

    /// Imports a module and its parents. False if it cannot be followed.
    fn import(&mut self, importer: &str, module: &str, certainty: Certainty) -> bool {
        let ends = module
            .match_indices('.')
            .map(|(at, _)| at)
            .chain([module.len()]);
        for part in ends.map(|end| &module[..end]) {
            if self.is_damaged(part, certainty) {
                return false;
            }
            if self.find(part).is_none() {
                if certainty == Certainty::Always {
                    self.note_missing(importer, part, true);
                }
                return false;
            }
            if self.reached(part) < Some(certainty) {
                self.waiting.push((part.to_owned(), certainty));
            }
        }
        true
    }

    fn is_damaged(&mut self, module: &str, certainty: Certainty) -> bool {
        let Some(stops) = self.damaged.get_mut(module) else {
            return false;
        };
        if certainty > Certainty::Guarded {
            stops.get_or_insert_with(|| self.root.clone());
        }
        true
    }

    /// `from module import name`.
    fn take(&mut self, importer: &str, module: &str, name: &str, certainty: Certainty) {
        let whole = format!("{module}.{name}");
        if self.damaged.contains_key(&whole) || self.find(&whole).is_some() {
            self.import(importer, &whole, certainty);
        } else if certainty == Certainty::Always && name != "*" {
            self.note_missing(importer, &whole, false);
        }
    }

    fn look_up(&mut self, user: &str, dotted: &str) {
        let ends = dotted
            .match_indices('.')
            .map(|(at, _)| at)
            .chain([dotted.len()]);
        for part in ends.map(|end| &dotted[..end]) {
            if self.damaged.contains_key(part) {
                return;
            }
            if self.find(part).is_none() {
                if part.contains('.') {
                    self.note_missing(user, part, false);
                }
                return;
            }
        }
    }

    fn note_missing(&mut self, importer: &str, wanted: &str, is_module: bool) {
        let is_own = top_of(wanted) == top_of(importer);
        let is_sure = match wanted.rsplit_once('.') {
            // A package agrees with itself, and what it has lost is in its `RECORD`.
            Some(_) if is_own && !is_module => return,
            Some(_) if is_own => false,
            Some((parent, name)) => {
                let lacks = |text: &str| match is_module {
                    // torch's own uses of `sys.modules` spell their names, or serve other makers' devices.
                    true if parent == "torch" => !python_source::spells(text, name),
                    true => python_source::lacks_submodule(text, name),
                    false => python_source::lacks(text, name),
                };
                let holder = self.find(parent);
                let look = || holder.is_some_and(|holder| holder.text().is_some_and(lacks));
                if !*self
                    .lacking
                    .entry((wanted.to_owned(), is_module))
                    .or_insert_with(look)
                {
                    return;
                }
                true
            }
            None => false,
        };
        self.failures.push(Failure {
            import: ImportFailure {
                stops: self.root.clone(),
                importer: importer.to_owned(),
                wanted: wanted.to_owned(),
            },
            is_absent: !wanted.contains('.'),
            is_sure,
        });
    }

    fn find(&mut self, module: &str) -> Option<Rc<Module>> {
        if let Some(known) = self.modules.get(module) {
            return known.clone();
        }
        let (folders, last) = match module.rsplit_once('.') {
            Some((parent, last)) => (self.find(parent)?.folders.clone(), last),
            None => {
                let sites = self
                    .catalog
                    .location
                    .sites
                    .iter()
                    .map(|site| site.folder.clone());
                let editable = self
                    .catalog
                    .provider_of(module)
                    .map(|at| self.catalog.entries[at].site.clone());
                let mut folders: Vec<PathBuf> = sites.collect();
                folders.extend(editable.filter(|folder| !folders.contains(folder)));
                (folders, module)
            }
        };
        let found = self.search(&folders, last).map(Rc::new);
        self.modules.insert(module.to_owned(), found.clone());
        found
    }

    /// In Python's order: a package, a compiled module, a source file, and last a namespace.
    fn search(&mut self, folders: &[PathBuf], last: &str) -> Option<Module> {
        let mut namespace = Vec::new();
        for folder in folders {
            let package = folder.join(last);
            let is_folder = self.holds(folder, last);
            if is_folder && self.holds(&package, "__init__.py") {
                let start = package.join("__init__.py");
                return Some(Module::new(vec![package], Some(start)));
            }
            if self.holds(folder, &format!("{last}.compiled")) {
                return Some(Module::new(Vec::new(), None));
            }
            let file = format!("{last}.py");
            if self.holds(folder, &file) {
                return Some(Module::new(Vec::new(), Some(folder.join(file))));
            }
            namespace.extend(is_folder.then_some(package));
        }
        (!namespace.is_empty()).then(|| Module::new(namespace, None))
    }

    /// A compiled module is listed as `NAME.compiled`, whatever its tags.
    fn holds(&mut self, folder: &Path, file: &str) -> bool {
        let key = |path: &PathBuf| match name(path) {
            file if [".so", ".pyd", ".pyc"]
                .iter()
                .any(|end| file.ends_with(end)) =>
            {
                format!("{}.compiled", top_of(file))
            }
            file => file.to_owned(),
        };
        if let Some(listing) = self.listings.get(folder.as_os_str()) {
            return listing.contains(file);
        }
        let listing = self.listings.entry(folder.into());
        listing
            .or_insert(entries(folder).iter().map(key).collect())
            .contains(file)
    }
}

impl Module {
    fn new(folders: Vec<PathBuf>, file: Option<PathBuf>) -> Self {
        Self {
            folders,
            file,
            text: OnceCell::new(),
            source: OnceCell::new(),
            side_effects: OnceCell::new(),
        }
    }

    fn text(&self) -> Option<&str> {
        self.text
            .get_or_init(|| read_small(self.file.as_ref()?))
            .as_deref()
    }

    fn source(&self) -> &Source {
        // The text is not kept, as few are needed again and fresh memory costs more than a read.
        let text = || read_small(self.file.as_ref()?);
        self.source
            .get_or_init(|| Source::of(&text().unwrap_or_default()))
    }

    fn side_effects(&self) -> &SideEffects {
        self.side_effects
            .get_or_init(|| SideEffects::of(self.text().unwrap_or_default()))
    }
}

/// `..b`, written in the module `a.c.d`, is `a.b`.
fn absolute(written: &str, importer: &str, module: &Module) -> Option<String> {
    let rest = written.trim_start_matches('.');
    let Some(dots) = (written.len() - rest.len()).checked_sub(1) else {
        return Some(written.to_owned());
    };
    let mut base = importer;
    for _ in 0..dots + usize::from(module.folders.is_empty()) {
        base = base.rsplit_once('.')?.0;
    }
    Some(format!("{base}.{rest}").trim_end_matches('.').to_owned())
}

/// `torch.nn` for `torch/nn/__init__.py`, and `torch._C` for `torch/_C.cpython-311.so`.
pub(super) fn module_of(path: &str) -> Option<String> {
    let is_module = [".py", ".so", ".pyd"].iter().any(|end| path.ends_with(end));
    let stem = top_of(path).trim_end_matches("/__init__");
    let is_in_plain_folders = !path[top_of(path).len()..].contains('/');
    (is_module && is_in_plain_folders).then(|| stem.replace('/', "."))
}
