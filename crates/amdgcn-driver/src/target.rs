//! From the names that a user gives, and a function's attributes, to the target of that function.

use std::collections::HashSet;

use amdgcn_ir::verdicts::{self, Subject, Verdict};
use amdgcn_ir::{Attributes, Os, did_you_mean};
use amdgcn_isa::{Chip, FeatureError, Target};

use crate::diagnostic::{Diagnostic, Severity, error};

/// What the user asks for. The module and each function fill in the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// Takes the place of each function's `"target-cpu"`.
    pub chip: Option<Chip>,
    /// Applied after each function's `"target-features"`.
    pub features: Vec<Feature>,
    /// Takes the place of the module's triple.
    pub triple: Option<String>,
    /// The version of an HSA code object, such as 5, for a module whose flags name none.
    pub code_object_version: Option<u32>,
}

/// One item of a feature list, such as `+cumode`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature {
    name: &'static str,
    enable: bool,
}

impl Request {
    /// The target of a function with these attributes.
    pub fn target(&self, attributes: &Attributes) -> Result<Target, Diagnostic> {
        let chip = match (self.chip, attributes.target_cpu.as_str()) {
            (Some(chip), _) => chip,
            (None, "") => return Err(error("no chip is named", format!("pass -mcpu={}", chip_names()))),
            (None, name) => find_chip(name)?,
        };
        if let Some(refusal) = refusals(&self.features, chip).next() {
            return Err(refusal);
        }
        let is_hsa = self.triple.as_deref().is_some_and(|triple| Os::of_triple(triple) == Os::Hsa);
        let default = Feature { name: "unaligned-access-mode", enable: is_hsa };
        let features =
            [default].into_iter().chain(self.own_features(attributes)).chain(self.features.iter().copied());
        let features: Vec<_> = features.filter(|feature| feature.is_honoured()).collect();
        last_words(&features).try_fold(Target::new(chip), Feature::apply)
    }

    /// An error for each of a function's own features that is refused. [`Self::target`] leaves those out.
    pub(crate) fn refusals(&self, attributes: &Attributes, chip: Chip) -> Vec<Diagnostic> {
        refusals(&self.own_features(attributes).collect::<Vec<_>>(), chip).collect()
    }

    /// The same for a module that names the triple `own`.
    pub fn for_module(&self, own: &str) -> Result<Self, Diagnostic> {
        Ok(Self { triple: Some(self.triple(own)?.to_owned()), ..self.clone() })
    }

    /// Gives a module the triple and the version of the code object that it is compiled for.
    pub(crate) fn settle(&self, module: &mut amdgcn_ir::Module) -> Result<(), Diagnostic> {
        module.triple = self.triple(&module.triple)?.to_owned();
        let flag = &mut module.metadata.code_object_version;
        *flag = flag.or(self.code_object_version.map(|version| 100 * version));
        Ok(())
    }

    /// The triple of a module that names `own`.
    pub fn triple<'a>(&'a self, own: &'a str) -> Result<&'a str, Diagnostic> {
        match self.triple.as_deref().unwrap_or(own) {
            "" => Ok("amdgcn--"),
            triple => check_triple(triple),
        }
    }

    /// Those of a function's features on which the user has no later word.
    fn own_features(&self, attributes: &Attributes) -> impl Iterator<Item = Feature> {
        let own = Feature::list(&attributes.target_features).flatten();
        own.filter(|own| !self.features.iter().any(|asked| asked.overrides(*own)))
    }
}

impl Feature {
    /// The items of a list such as `+a,-b`. An error names one that LLVM 22 does not know.
    pub fn list(text: &str) -> impl Iterator<Item = Result<Self, Diagnostic>> {
        text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(|item| {
            let (enable, name) = (!item.starts_with('-'), item.strip_prefix(['+', '-']).unwrap_or(item));
            Subject::Feature.find(name).map(|(name, _)| Self { name, enable }).ok_or_else(|| {
                let help = Subject::Feature.did_you_mean(name);
                error(
                    FeatureError::Unknown(name.to_owned()),
                    help.unwrap_or_else(|| "-mattr=help lists them".into()),
                )
            })
        })
    }

    /// The error of [`Self::list`] as a warning, which is what llc gives.
    pub fn ignored(unknown: Diagnostic) -> Diagnostic {
        Diagnostic {
            severity: Severity::Warning,
            message: format!("{} is ignored", unknown.message),
            ..unknown
        }
    }

    /// A warning for each unknown feature in the functions' lists. Most functions share one list.
    pub(crate) fn warnings<'a>(
        functions: impl Iterator<Item = (&'a str, &'a Attributes)>,
    ) -> Vec<Diagnostic> {
        let mut seen = HashSet::new();
        let warnings = |(name, attributes): (&'a str, &'a Attributes)| {
            let unknown = Self::list(&attributes.target_features).filter_map(Result::err);
            unknown.map(|unknown| Self::ignored(unknown).within(name))
        };
        functions
            .filter(|(_, attributes)| seen.insert(&attributes.target_features))
            .flat_map(warnings)
            .collect()
    }

    fn is_honoured(self) -> bool {
        Subject::Feature.find(self.name).is_some_and(|(_, row)| matches!(row.verdict, Verdict::Honoured))
    }

    fn refusal(self, chip: Chip) -> Option<Diagnostic> {
        let sign = if self.enable { "+" } else { "-" };
        let (name, row) =
            Subject::Feature.find(self.name).filter(|(_, row)| row.refuses(sign, Some(chip)))?;
        Some(error(Subject::Feature.refusal(&format!("{sign}{name}"), row), verdicts::HELP))
    }

    fn overrides(self, earlier: Self) -> bool {
        let picks_size =
            |feature: Self| feature.enable && matches!(feature.name, "wavefrontsize32" | "wavefrontsize64");
        self.name == earlier.name || picks_size(self) && picks_size(earlier)
    }

    fn apply(target: Target, feature: Self) -> Result<Target, Diagnostic> {
        let help = "leave the feature out, or choose a chip that has it";
        target.with_feature(feature.name, feature.enable).map_err(|cause| error(cause, help))
    }
}

/// The features that no later one overrides. Only those must suit the chip.
fn last_words(features: &[Feature]) -> impl Iterator<Item = Feature> + use<> {
    let mut kept: Vec<Feature> = Vec::new();
    for &feature in features {
        kept.retain(|&earlier| !feature.overrides(earlier));
        kept.push(feature);
    }
    kept.into_iter()
}

fn refusals(features: &[Feature], chip: Chip) -> impl Iterator<Item = Diagnostic> + use<> {
    last_words(features).filter_map(move |feature| feature.refusal(chip))
}

/// The chip with this number, name or generic name.
pub fn find_chip(name: &str) -> Result<Chip, Diagnostic> {
    Chip::from_name(name).ok_or_else(|| {
        let names = Chip::all().flat_map(|chip| chip.aliases().iter().copied().chain([chip.name()]));
        let help = did_you_mean(name, names).unwrap_or_else(|| format!("choose {}", chip_names()));
        error(format!("unknown chip `{name}`"), help)
    })
}

/// Refuses a triple of another architecture.
pub fn check_triple(triple: &str) -> Result<&str, Diagnostic> {
    if triple.split('-').next() == Some("amdgcn") {
        return Ok(triple);
    }
    Err(error(
        format!("`{triple}` is not an amdgcn triple"),
        "use one such as amdgcn-- or amdgcn-mesa-mesa3d",
    ))
}

fn chip_names() -> String {
    let names: Vec<_> = Chip::all().filter(|chip| chip.has_images()).map(Chip::name).collect();
    format!("NAME, where NAME is one of {}", names.join(", "))
}
