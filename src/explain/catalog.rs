//! Typed access to compat-matrix/logs/: causes, the signatures that show them, and fact readers.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::pattern::Pattern;
use super::referral::Referral;
use super::settings::Setting;
use super::shape::{Mark, Stage};
use crate::base::id::FindingId;
use crate::base::platform::Os;
use crate::base::text::package_key;
use crate::report::{Class, Confidence};

const COMPILED: &str = include_str!(concat!(env!("OUT_DIR"), "/logs.json"));

/// One file of the folder, or all of them together.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Catalog {
    pub causes: Vec<Cause>,
    pub signatures: Vec<Signature>,
    pub readers: Vec<Reader>,
    pub marks: Vec<Mark>,
    pub tables: Vec<Table>,
    pub settings: Vec<Setting>,
    pub referrals: Vec<Referral>,
    /// What programs print before one of CUDA's error codes.
    code_prefixes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cause {
    pub id: FindingId,
    pub class: Class,
    pub summary: String,
    pub why: String,
    pub reinstall_helps: Option<bool>,
    /// Another build of torch is the fix, and any of these circumstances is enough to choose it.
    #[serde(default)]
    pub plan_given: Vec<String>,
    #[serde(default)]
    pub confirmed_by: Vec<String>,
    #[serde(default)]
    pub ruled_out_by: Vec<String>,
    /// Whether it accounts for any fallout in the log, once the machine is known to have it.
    #[serde(default)]
    pub has_fallout: bool,
    /// Whether programs often catch it, when they load an optional part, and go on.
    #[serde(default)]
    pub survivable: bool,
    /// Whether a failed install or build before it accounts for it.
    #[serde(default)]
    pub follows_install: bool,
    /// Whether it says only where something failed, and not why.
    #[serde(default)]
    pub only_a_place: bool,
    /// The facts whose lines are quoted beside the message.
    #[serde(default)]
    pub(super) rests_on: Vec<Subject>,
    pub(super) steps: Vec<NextStep>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Subject {
    Gpu,
    Driver,
    Torch,
}

impl Subject {
    /// The fields that state it, the most telling first.
    pub(super) fn fields(self) -> [Field; 2] {
        match self {
            Self::Gpu => [Field::Gpu, Field::MentionedGpu],
            Self::Driver => [Field::DriverApi, Field::Driver],
            Self::Torch => [Field::TorchCuda, Field::Torch],
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NextStep {
    #[serde(rename = "do")]
    pub text: String,
    /// A command, whose arguments are separated by spaces.
    pub run: Option<String>,
    /// In place of `run`: the requirements to plan for. With none, it is torch.
    pub resolve: Option<Vec<String>>,
    pub os: Option<Os>,
    #[serde(default)]
    pub needs: Vec<String>,
    #[serde(default)]
    pub absent: Vec<String>,
}

/// Derives one value of a message from another, such as the package that has a module.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Table {
    /// The first of these that is known is looked up.
    pub from: Vec<String>,
    pub gives: String,
    #[serde(default)]
    rows: BTreeMap<String, String>,
    /// The keys that give themselves.
    #[serde(default)]
    same: Vec<String>,
}

impl Table {
    pub(super) fn get(&self, key: &str) -> Option<&str> {
        let same = || {
            self.same
                .iter()
                .find(|one| package_key(one) == package_key(key))
        };
        self.rows.get(key).or_else(same).map(String::as_str)
    }
}

/// How much a message says about the root cause, most first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Strength {
    /// It fails only for its own reasons.
    Failure,
    /// A failure that a more specific message may explain.
    Symptom,
    /// What almost any earlier failure leads to.
    Fallout,
    /// The program went on. An error unless the log ends in some other exception.
    Notice,
    /// Healthy logs have it too, so it is never an error.
    Aside,
    /// It names no cause.
    Circumstance,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Signature {
    pub name: String,
    #[serde(default)]
    says: Vec<String>,
    /// In place of phrases: it is tried on the root of each failure of these stages.
    #[serde(default)]
    pub stages: Vec<Stage>,
    /// A frame, as `path in function`, that the root's traceback must have.
    pub frame: Option<Pattern>,
    /// The signatures whose lines are quoted beside the root.
    #[serde(default)]
    pub cites: Vec<String>,
    /// CUDA's codes for the same error, which some programs print alone.
    #[serde(default)]
    codes: Vec<u16>,
    pub before: Option<Pattern>,
    pub not_before: Option<Pattern>,
    pub after: Option<Pattern>,
    pub line: Option<Pattern>,
    pub unless: Option<Pattern>,
    #[serde(default)]
    pub needs: Vec<String>,
    #[serde(default)]
    pub absent: Vec<String>,
    pub strength: Strength,
    /// Whether any exception in another process leads to it.
    #[serde(default)]
    pub echoes: bool,
    /// A notice that stays an error when the log goes on.
    #[serde(default)]
    pub lasts: bool,
    /// How sure it is, where its strength does not tell.
    pub confidence: Option<Confidence>,
    /// Likeliest first.
    #[serde(default)]
    pub causes: Vec<FindingId>,
    /// From a circumstance to the cause that it makes the likeliest.
    #[serde(default)]
    pub prefer: BTreeMap<String, String>,
    pub means: Option<String>,
    /// What tells the causes apart.
    pub test: Option<String>,
    /// This, `reinstall_helps` and `steps` replace those of the first cause.
    pub summary: Option<String>,
    pub reinstall_helps: Option<bool>,
    #[serde(default)]
    pub steps: Vec<NextStep>,
    pub source: String,
    #[cfg_attr(not(test), expect(dead_code, reason = "for the tests"))]
    pub sample: String,
    #[cfg_attr(not(test), expect(dead_code, reason = "for the tests"))]
    pub near_miss: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Reader {
    pub cues: Vec<String>,
    /// How many lines the pattern sees, from the cue's on. One by default.
    pub lines: Option<usize>,
    pub pattern: Pattern,
    pub unless: Option<Pattern>,
    #[serde(default)]
    pub implies: BTreeMap<Field, String>,
    #[cfg_attr(not(test), expect(dead_code, reason = "for the tests"))]
    pub sample: String,
    #[serde(default)]
    #[cfg_attr(not(test), expect(dead_code, reason = "for the tests"))]
    pub reads: BTreeMap<Field, String>,
}

/// What a reader can find. These are the names of its pattern's groups.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Field {
    Os,
    Arch,
    Glibc,
    /// A sign of a Jetson, and its release of Jetson Linux as `R36 (release), REVISION: 4.3`.
    Jetson,
    L4t,
    Driver,
    DriverCuda,
    /// The driver's CUDA version as an integer, such as 11040.
    DriverApi,
    Gpu,
    MentionedGpu,
    Capability,
    MemoryMib,
    Python,
    Torch,
    TorchCuda,
    /// The CUDA runtime that another framework loaded.
    RuntimeCuda,
    /// torch's architectures: as a list, one at a time, or as a range.
    Code,
    BuiltFor,
    Lowest,
    Highest,
    Package,
    Version,
    Build,
    Channel,
    /// What an installer was asked for, and did not find.
    Requirement,
    Exception,
    /// The path of the Python that ran, or of its site-packages.
    Interpreter,
    SitePackages,
    /// What an installer says is there now.
    Installed,
    /// A package that goes with one release of torch, and that the log shows in use.
    Extension,
    /// The cluster's node that ran the job.
    Node,
    /// An exception that neither the GPU nor another process's death can have led to.
    OwnException,
}

impl Catalog {
    pub(super) fn get() -> &'static Self {
        static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
            let files = serde_json::from_str::<Vec<Catalog>>(COMPILED);
            debug_assert!(files.is_ok(), "{:?}", files.as_ref().err());
            let mut all = Catalog::default();
            for file in files.unwrap_or_default() {
                all.causes.extend(file.causes);
                all.signatures.extend(file.signatures);
                all.readers.extend(file.readers);
                all.marks.extend(file.marks);
                all.tables.extend(file.tables);
                all.settings.extend(file.settings);
                all.referrals.extend(file.referrals);
                all.code_prefixes.extend(file.code_prefixes);
            }
            all
        });
        &CATALOG
    }

    pub(super) fn phrases_of(&self, signature: &Signature) -> Vec<String> {
        let spell = |code| {
            let prefixes = self.code_prefixes.iter();
            prefixes.map(move |prefix| format!("{prefix}{code}"))
        };
        let codes = signature.codes.iter().flat_map(spell);
        signature.says.iter().cloned().chain(codes).collect()
    }

    pub(super) fn has_signature(&self, name: &str) -> bool {
        self.signatures.iter().any(|one| one.name == name)
    }

    pub(super) fn cause(&self, id: &str) -> Option<&Cause> {
        self.causes.iter().find(|cause| cause.id.as_str() == id)
    }
}
