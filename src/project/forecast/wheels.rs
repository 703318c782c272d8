//! The wheels that pip, uv or Poetry would pick.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::offers::{Offer, Source, offers, sources};
use super::{Forecast, NO_WHEEL, TorchTaken, is_labelled, wheel_file};
use crate::base::requirement::Requirement;
use crate::base::text::list;
use crate::base::url::excerpt;
use crate::base::variant::Variant;
use crate::base::version::CudaVersion;
use crate::matrix::{Build, COMPANIONS, Channel, TORCH};
use crate::project::family::{PYTORCH, comes_with_torch};
use crate::project::model::{IndexRole, Tool};
use crate::project::situation::Situation;
use crate::project::url::Holds;

pub(super) fn forecast(situation: &Situation) -> Forecast {
    let lines = situation.applying().map(|line| &line.requirement);
    let own_pins: Vec<&Requirement> = lines
        .filter(|line| comes_with_torch(&line.name) && line.versions.is_exact())
        .collect();
    let picker = Picker {
        situation,
        own_pins: &own_pins,
    };
    let mut found = picker
        .unrecorded()
        .or_else(|| picker.pick())
        .unwrap_or_else(|| picker.nothing_fits());
    let project = situation.project;
    let unheeded = project
        .indexes
        .iter()
        .filter(|index| index.holds.is_pytorch() && !situation.heeds(index));
    found.reasons.extend(unheeded.map(|index| {
        let why = match index.role {
            IndexRole::Ignored => "it is on a requirement's own line",
            _ if project.tool.is_some() => "it is in another tool's table",
            _ => "a later --index-url replaces it",
        };
        format!(
            "pip takes no notice of the index in {}: {why}.",
            project.locate(index.place)
        )
    }));
    if situation.installed().any(|line| line.name() == PYTORCH) {
        let summary =
            "On PyPI, `pytorch` is a placeholder that refuses to install. The package is `torch`.";
        return found.with_fault(NO_WHEEL, summary.to_owned());
    }
    found
}

#[derive(Clone, Copy)]
pub(super) struct Picker<'a> {
    pub situation: &'a Situation<'a>,
    /// The project's pins of the packages that come with torch.
    own_pins: &'a [&'a Requirement],
}

impl<'a> Picker<'a> {
    fn url(self, package: &str) -> Option<&'a str> {
        self.situation
            .about(package)
            .find_map(|line| self.situation.url(line))
    }

    /// The outcome where torch comes from somewhere of which the matrix knows nothing.
    fn unrecorded(self) -> Option<Forecast> {
        let situation = self.situation;
        if let Some(url) = self.url(TORCH) {
            let why = format!(
                "torch comes from {}, which is no build that the matrix knows",
                excerpt(url)
            );
            return wheel_file::offer(url, situation.matrix)
                .is_none()
                .then(|| Forecast::unknown(why));
        }
        let mut indexes = situation.project.indexes.iter();
        if let Some(index) = indexes.find(|own| own.holds == Holds::Undefined) {
            let line = situation.project.locate(index.place);
            let why = format!("the index in {line} has a variable that is not set here");
            return Some(Forecast::unknown(why));
        }
        if let Some(index) = situation
            .torch_backend()
            .filter(|own| !matches!(own.holds, Holds::Variant(_)))
        {
            let why = format!(
                "uv chooses the build by itself, because of {}",
                situation.project.quote(index.place)
            );
            return Some(Forecast::unknown(why));
        }
        let builds = situation.matrix.builds(TORCH);
        let is_recorded = |variant: &str| builds.iter().any(|build| is_labelled(build, variant));
        let sources = sources(situation, TORCH).concat();
        let folder = sources.iter().find_map(|source| match source {
            Source::Pytorch(index) => match &index.holds {
                Holds::Unreleased => Some("nightly, test or LTS".to_owned()),
                Holds::Variant(variant) if !is_recorded(variant) => Some(variant.clone()),
                _ => None,
            },
            _ => None,
        });
        let pinned = situation.pinned_variant(TORCH);
        let variant = pinned
            .clone()
            .or(folder)
            .filter(|variant| !is_recorded(variant))?;
        let version = situation.wanted(TORCH).named();
        let foreign = Variant::from_foreign_label(&variant);
        if let Some(variant) = foreign.filter(|_| pinned.is_some() || sources.len() == 1) {
            let version = version.or_else(|| Some(builds.last()?.version.clone()))?;
            let platform = situation.target.platform;
            let build = Build::blank(TORCH, &version, variant, Channel::Wheel, platform);
            return Some(Forecast::of(TorchTaken::Build(build)));
        }
        let cuda = CudaVersion::from_variant(&variant);
        let why = format!("the matrix has no record of torch's {variant} builds");
        let older = self.outside(cuda).filter(|_| cuda.is_some());
        older.or(Some(Forecast::unknown(why)))
    }

    /// What fits the project's pins, best first, whatever its Python.
    fn candidates(self, package: &str) -> Vec<Offer<'a>> {
        let situation = self.situation;
        if let Some(url) = self.url(package) {
            return wheel_file::offer(url, situation.matrix)
                .into_iter()
                .collect();
        }
        let wanted = situation.wanted(package);
        let from = |group: &[Source<'a>]| -> Vec<Offer<'a>> {
            let all = group
                .iter()
                .flat_map(|source| offers(*source, package, situation));
            all.filter(|offer| wanted.allows(&offer.version)).collect()
        };
        let groups = sources(situation, package);
        let mut found = groups
            .iter()
            .map(|group| from(group))
            .find(|found| !found.is_empty())
            .unwrap_or_default();
        if let Some(variant) = situation
            .pinned_variant(package)
            .filter(|_| found.is_empty())
        {
            let builds = situation
                .builds(package)
                .filter(|build| is_labelled(build, &variant));
            let offer = |build| Offer::from_index(Cow::Borrowed(build), Source::Unnamed);
            found.extend(builds.map(offer));
            found.retain(|offer| wanted.allows(&offer.version));
        }
        if found.iter().any(|offer| self.is_locked(offer)) {
            found.retain(|offer| self.is_locked(offer));
        }
        // uv and Poetry bring a project's own environment into line with its sources.
        if situation.reuses_environment
            && (situation.tool == Tool::Pip || situation.project.tool.is_none())
        {
            found.extend(from(&[Source::Installed]));
        }
        found.sort_by_key(|offer| Reverse(offer.rank()));
        found
    }

    fn is_locked(self, offer: &Offer) -> bool {
        let mut locks = self.situation.locks(&offer.build.package);
        locks.any(|locked| locked.version == offer.version)
    }

    pub(super) fn has_python(self, offer: &Offer) -> bool {
        offer.pythons().contains(self.situation.python)
    }

    /// Whether the project's pins of torch's own dependencies allow this torch. The matrix records
    /// them for PyPI's wheel; the release's other CUDA wheels have the same triton.
    fn suits_pins(self, torch: &Offer) -> bool {
        let own = torch.build.as_ref();
        let is_pypis = |build: &&Build| {
            build.version == own.version
                && build.platform == own.platform
                && !build.requires.is_empty()
        };
        let mut builds = self.situation.matrix.builds(TORCH).iter();
        let Some(recorded) = builds.find(is_pypis).filter(|_| own.cuda.is_some()) else {
            return true;
        };
        let mut needs = recorded
            .requires
            .iter()
            .filter(|need| recorded.variant == own.variant || need.name.starts_with("triton"));
        needs.all(|need| {
            let pins = self.own_pins.iter().filter(|pin| pin.name == need.name);
            pins.filter_map(|pin| pin.versions.named())
                .all(|version| need.versions.contains(&version))
        })
    }

    /// The best that would install. Failing that, the one that the project means, with the fault.
    fn pick(self) -> Option<Forecast> {
        let mut torches = self.candidates(TORCH);
        let is_held = torches.first().is_some_and(|best| !self.suits_pins(best))
            && torches.iter().any(|torch| self.suits_pins(torch));
        torches.retain(|torch| !is_held || self.suits_pins(torch));
        let asked = COMPANIONS
            .into_iter()
            .filter(|name| self.situation.installs(name));
        let all = asked.map(|name| (name, self.candidates(name)));
        let (missing, companions): (Vec<_>, Vec<_>) = all.partition(|(_, found)| found.is_empty());
        let companions: Vec<_> = companions.into_iter().map(|(_, found)| found).collect();
        let is_paired = |torch: &Offer, strict| {
            companions
                .iter()
                .all(|found| self.companion(found, torch, strict).is_some())
        };
        let glibc = self.situation.target.glibc;
        let has_glibc = |torch: &&Offer| glibc.is_none_or(|glibc| torch.build.glibc <= Some(glibc));
        let usable = torches
            .iter()
            .filter(|torch| self.has_python(torch) && is_paired(torch, true));
        let paired = torches.iter().filter(|torch| is_paired(torch, false));
        let best = usable.clone().filter(has_glibc);
        let torch = best.chain(usable).chain(paired).chain(&torches).next()?;

        let mut found = Forecast::of(TorchTaken::Build(torch.build.clone().into_owned()));
        found.reasons = self.reasons(torch);
        found.needs_no_index = matches!(torch.source, Source::Installed | Source::File);
        found.is_from_index = matches!(torch.source, Source::Pytorch(_));
        found.is_held = is_held;
        if is_held {
            let pins = list(self.own_pins.iter().take(3).map(|pin| &pin.text), "and");
            found.reasons.push(format!(
                "No newer torch goes with the project's pins of what torch brings, such as {pins}."
            ));
        }
        found = self.check_offer(found, torch);
        for offers in &companions {
            let companion = self
                .companion(offers, torch, true)
                .or_else(|| self.companion(offers, torch, false));
            found = match (companion, offers.first()) {
                (Some(companion), _) => self.check_companion(found, companion, &torch.build),
                (None, Some(wanted)) => self.unpaired(found, &wanted.build, &torch.build),
                (None, None) => found,
            };
        }
        let from_indexes = missing
            .into_iter()
            .filter(|(name, _)| self.url(name).is_none());
        Some(from_indexes.fold(found, |found, (name, _)| self.not_found(found, name)))
    }

    /// Among the wheels of one release, that of torch's own variant is given the benefit of the doubt.
    fn companion<'o>(
        self,
        offers: &'o [Offer<'a>],
        torch: &Offer,
        needs_python: bool,
    ) -> Option<&'o Offer<'a>> {
        let pairs = |offer: &&Offer| {
            let tie = self
                .situation
                .matrix
                .tie(&offer.build.package, &offer.build.version);
            tie.is_none_or(|tie| tie.accepts.contains(&torch.build.version))
                && (!needs_python || self.has_python(offer))
        };
        let best = offers.iter().find(pairs)?;
        let is_twin = |offer: &&Offer| {
            offer.build.version == best.build.version && offer.build.variant == torch.build.variant
        };
        let twin = offers.iter().filter(pairs).find(is_twin);
        Some(
            twin.filter(|_| !matches!(best.source, Source::Installed))
                .unwrap_or(best),
        )
    }

    fn outside(self, cuda: Option<CudaVersion>) -> Option<Forecast> {
        let known = Vec::from_iter(self.situation.builds(TORCH));
        let wanted = self.situation.wanted(TORCH);
        let is_known = known.iter().any(|build| wanted.allows(&build.version));
        Forecast::outside(&known, &wanted, cuda, self.situation.python).filter(|_| !is_known)
    }

    fn nothing_fits(self) -> Forecast {
        let situation = self.situation;
        let variant = situation.pinned_variant(TORCH);
        if let Some(found) = self.outside(variant.as_deref().and_then(CudaVersion::from_variant)) {
            return found;
        }
        let sources = sources(situation, TORCH).concat();
        if sources.is_empty() {
            return Forecast::unknown(
                "with --no-index, torch comes from files that envcheck has not seen".to_owned(),
            );
        }
        let version = situation.wanted(TORCH).named();
        let mut summary = self.finds_none(TORCH);
        let release = situation
            .builds(TORCH)
            .filter(|build| Some(&build.version) == version.as_ref());
        let variants: Vec<Variant> = release.map(|build| build.variant).collect();
        if !variants.is_empty() {
            summary += &format!(" That release was built as {}.", list(variants, "and"));
        }
        let mut found = Forecast::of(TorchTaken::Nothing(version)).with_fault(NO_WHEEL, summary);
        for source in sources {
            if let Source::Pytorch(index) | Source::Pypi(Some(index)) = source {
                found.reasons.push(situation.project.quote(index.place));
            }
        }
        found
    }
}
