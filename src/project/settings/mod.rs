//! What the user has told pip, uv and conda outside any project: their variables and their files.

mod commands;

use std::path::{Path, PathBuf};

use super::model::{Document, INDEX_OPTIONS, Index, IndexRole, LineSpan, Project, Tool};
use super::read::{Load, ini, toml, yaml};
use super::url::Holds;
use crate::base::platform::Os;

#[derive(Debug, Clone)]
pub(crate) struct Setting {
    /// The variable or the file.
    pub origin: String,
    pub value: String,
}

#[derive(Debug, Clone)]
pub(crate) struct SetIndex {
    pub tool: Tool,
    pub role: IndexRole,
    pub url: Setting,
    /// It is in a file of the current folder, which may be a stranger's.
    pub is_local: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    /// For each tool, in its order of precedence.
    pub indexes: Vec<SetIndex>,
    /// uv takes torch from this folder of PyTorch's index, whatever else it is told.
    pub torch_backend: Option<Setting>,
    pub merges_indexes: bool,
    pub channels: Vec<String>,
    /// Variables by which uv reaches an index as the user's installer does.
    connection: Vec<(&'static str, String)>,
}

/// How a resolver is to reach PyPI or the user's mirror of it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Access {
    pub variables: Vec<(&'static str, String)>,
}

struct Reader<'a> {
    load: Load<'a>,
    os: Os,
    settings: Settings,
}

impl Setting {
    fn new(origin: &str, value: &str) -> Self {
        let (origin, value) = (origin.to_owned(), value.to_owned());
        Self { origin, value }
    }
}

impl Settings {
    /// `prefix` is the folder of the environment that is installed into, if that is known.
    pub(crate) fn read(load: Load, os: Os, prefix: Option<&Path>) -> Self {
        let settings = Self::default();
        let mut reader = Reader { load, os, settings };
        reader.pip(prefix);
        reader.uv();
        reader.conda();
        reader.settings
    }

    pub(super) fn of(&self, tool: Tool) -> impl Iterator<Item = &SetIndex> + Clone {
        self.indexes.iter().filter(move |index| index.tool == tool)
    }

    /// The user's own indexes, but for PyTorch's: the matrix speaks for those. Without any, the
    /// project's mirror of PyPI.
    pub(crate) fn access(&self, project: Option<&Project>) -> Access {
        let is_usable = |index: &&SetIndex| {
            index.role != IndexRole::Links
                && !index.is_local
                && !Holds::of(&index.url.value).is_pytorch()
        };
        let mut variables = self.connection.clone();
        let tool = [Tool::Uv, Tool::Pip]
            .into_iter()
            .find(|tool| self.of(*tool).any(|own| is_usable(&own)));
        let own = |role| {
            let all = tool
                .into_iter()
                .flat_map(|tool| self.of(tool))
                .filter(is_usable);
            all.filter(move |index| index.role == role)
                .map(|index| index.url.value.clone())
        };
        let mut written = project.into_iter().flat_map(|project| &project.indexes);
        let written = written.rfind(|index| {
            index.is_own_pypi() && index.url.starts_with("http") && !index.url.contains("${")
        });
        let main = (own(IndexRole::Main).next()).or(written.map(|index| index.url.clone()));
        variables.extend(main.map(|url| ("UV_DEFAULT_INDEX", url)));
        let extra = own(IndexRole::Extra).collect::<Vec<_>>().join(" ");
        variables.extend((!extra.is_empty()).then_some(("UV_INDEX", extra)));
        if tool == Some(Tool::Pip) || self.merges_indexes {
            variables.push(("UV_INDEX_STRATEGY", "unsafe-best-match".to_owned()));
        }
        Access { variables }
    }
}

impl Reader<'_> {
    fn variable(&self, name: &str) -> Option<Setting> {
        let value = self.load.variable(name).filter(|value| !value.is_empty())?;
        Some(Setting::new(name, &value))
    }

    fn folder(&self, variable: &str) -> Option<PathBuf> {
        self.variable(variable).map(|own| own.value.into())
    }

    fn home(&self) -> Option<PathBuf> {
        self.folder(if self.os == Os::Windows {
            "USERPROFILE"
        } else {
            "HOME"
        })
    }

    /// The folders of the user's and of the system's settings.
    fn folders(&self) -> [Option<PathBuf>; 2] {
        let root = self.folder("ENVCHECK_ROOT").unwrap_or("/".into());
        match self.os {
            Os::Windows => ["APPDATA", "PROGRAMDATA"].map(|name| self.folder(name)),
            _ => [
                (self.folder("XDG_CONFIG_HOME")).or(self.home().map(|home| home.join(".config"))),
                Some(root.join("etc")),
            ],
        }
    }

    fn texts(&self, paths: impl IntoIterator<Item = Option<PathBuf>>) -> Vec<(String, String)> {
        let read = |path: PathBuf| Some((path.display().to_string(), self.load.text(&path).ok()?));
        paths.into_iter().flatten().filter_map(read).collect()
    }

    fn add(&mut self, tool: Tool, role: IndexRole, urls: &Setting, is_local: bool) {
        let separators = |c: char| c.is_whitespace() || (c == ',' && role == IndexRole::Links);
        for url in urls.value.split(separators).filter(|url| !url.is_empty()) {
            let url = Setting::new(&urls.origin, url);
            (self.settings.indexes).push(SetIndex {
                tool,
                role,
                url,
                is_local,
            });
        }
    }

    /// The first place that has a setting decides it.
    fn pip(&mut self, prefix: Option<&Path>) {
        let (name, legacy) = match self.os {
            Os::Windows => ("pip.ini", "pip"),
            _ => ("pip.conf", ".pip"),
        };
        let [user, system] = self.folders();
        let named = self.folder("PIP_CONFIG_FILE");
        let is_off = named
            .as_ref()
            .is_some_and(|path| ["/dev/null", "nul"].map(Path::new).contains(&&**path));
        let has_named = named.as_ref().is_some_and(|path| self.load.exists(path));
        let prefix = (prefix.map(Path::to_owned))
            .or(self.folder("VIRTUAL_ENV"))
            .or(self.folder("CONDA_PREFIX"));

        let [user, legacy] = [
            user.map(|own| own.join("pip")),
            self.home().map(|own| own.join(legacy)),
        ]
        .map(|folder| folder.filter(|_| !has_named));
        let of_system =
            ["", "pip", "xdg/pip"].map(|inner| system.as_ref().map(|own| own.join(inner)));
        let folders = [prefix, user, legacy].into_iter().chain(of_system);
        let paths = [named]
            .into_iter()
            .chain(folders.map(|folder| Some(folder?.join(name))));
        let files = self.texts(paths.filter(|_| !is_off));
        let setting = |reader: &Self, key: &str| {
            let in_section = |section| {
                files.iter().find_map(|(origin, text)| {
                    let mut entries = ini::entries(text).into_iter();
                    let entry = entries
                        .rfind(|own| own.section == section && own.key.replace('_', "-") == key)?;
                    let lines: Vec<&str> = entry.lines.iter().map(|(line, _)| *line).collect();
                    Some(Setting::new(origin, &lines.join(" ")))
                })
            };
            (reader.variable(&variable_of("PIP", key)))
                .or(in_section("install"))
                .or(in_section("global"))
        };
        for (key, role) in INDEX_OPTIONS {
            if let Some(urls) = setting(self, key) {
                self.add(Tool::Pip, role, &urls, false);
            }
        }
        for (key, variable) in [
            ("cert", "SSL_CERT_FILE"),
            ("proxy", "HTTPS_PROXY"),
            ("trusted-host", "UV_INSECURE_HOST"),
        ] {
            let own = setting(self, key).filter(|_| self.variable(variable).is_none());
            (self.settings.connection).extend(own.map(|own| (variable, own.value)));
        }
    }

    fn uv(&mut self) {
        let only_uvs = [
            ("index", IndexRole::Extra),
            ("default-index", IndexRole::Main),
        ];
        for (key, role) in only_uvs.into_iter().chain(INDEX_OPTIONS) {
            if let Some(urls) = self.variable(&variable_of("UV", key)) {
                self.add(Tool::Uv, role, &urls, false);
            }
        }
        let mut backend = self.variable("UV_TORCH_BACKEND");
        let mut strategy = self.variable("UV_INDEX_STRATEGY");
        let usual = self
            .folders()
            .map(|folder| Some(folder?.join("uv/uv.toml")));
        let paths = match self.folder("UV_CONFIG_FILE") {
            _ if self.variable("UV_NO_CONFIG").is_some() => Vec::new(),
            Some(named) => vec![Some(named)],
            None => [Some("uv.toml".into())].into_iter().chain(usual).collect(),
        };
        for (origin, text) in self.texts(paths) {
            let Ok(document) = text.parse::<toml_edit::DocumentMut>() else {
                continue;
            };
            let is_local = origin == "uv.toml";
            let setting = |value: &str| Setting::new(&origin, value);
            let root = toml::Node::root(document.as_item(), &[]);
            for table in root.get("pip").iter().chain([&root]) {
                backend = backend.or(table.text_of("torch-backend").map(setting));
                strategy = strategy.or(table.text_of("index-strategy").map(setting));
                for index in table
                    .indexes_of_uv()
                    .filter(|own| own.role != IndexRole::Explicit)
                {
                    self.add(Tool::Uv, index.role, &setting(&index.url), is_local);
                }
            }
            for (key, variable) in [
                ("cache-dir", "UV_CACHE_DIR"),
                ("native-tls", "UV_NATIVE_TLS"),
                ("system-certs", "UV_SYSTEM_CERTS"),
            ] {
                let own = document
                    .get(key)
                    .filter(|_| !is_local && self.variable(variable).is_none());
                let own = own.and_then(|own| {
                    own.as_str()
                        .map(String::from)
                        .or(own.as_bool().map(|own| own.to_string()))
                });
                (self.settings.connection).extend(own.map(|own| (variable, own)));
            }
        }
        self.settings.torch_backend = backend;
        self.settings.merges_indexes = strategy.is_some_and(|own| own.value.starts_with("unsafe"));
    }

    fn conda(&mut self) {
        let channels = self.variable("CONDA_CHANNELS");
        for channel in channels.iter().flat_map(|own| own.value.split(',')) {
            self.settings.channels.push(channel.trim().to_owned());
        }
        let at_home = [
            ".mambarc",
            ".condarc",
            ".conda/.condarc",
            ".config/conda/.condarc",
        ]
        .map(|name| Some(self.home()?.join(name)));
        let [_, system] = self.folders();
        let others = [
            self.folder("CONDA_PREFIX"),
            system.map(|own| own.join("conda")),
        ];
        let others = others.map(|folder| Some(folder?.join(".condarc")));
        let named = [self.folder("CONDARC")].into_iter();
        for (_, text) in self.texts(named.chain(at_home).chain(others)) {
            let root = yaml::parse(&text).ok();
            let listed = root.iter().filter_map(|root| root.get("channels"));
            let listed = listed
                .flat_map(yaml::Node::items)
                .filter_map(yaml::Node::text);
            self.settings.channels.extend(listed.map(String::from));
        }
    }
}

/// The variable for a setting of `PIP` or `UV`.
fn variable_of(tool: &str, key: &str) -> String {
    format!("{tool}_{}", key.to_ascii_uppercase().replace('-', "_"))
}

impl Project {
    /// Lets the forecast know the user's settings. They are never written into a file.
    pub(crate) fn heed(&mut self, settings: &Settings) {
        for own in &settings.indexes {
            let index = self.index_of(&own.url, &own.url.value, own.role);
            self.set_indexes.push((own.tool, index));
        }
        if let Some(backend) = &settings.torch_backend {
            let url = format!("https://download.pytorch.org/whl/{}", backend.value);
            self.torch_backend = Some(self.index_of(backend, &url, IndexRole::Explicit));
        }
        self.merges_indexes |= settings.merges_indexes;
        self.conda.set_channels.clone_from(&settings.channels);
    }

    fn index_of(&mut self, setting: &Setting, url: &str, role: IndexRole) -> Index {
        self.documents.push(Document {
            path: setting.origin.clone().into(),
            text: setting.value.clone(),
        });
        Index::new(url, role, LineSpan::new(self.documents.len() - 1, 0))
    }
}
