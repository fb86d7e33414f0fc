//! From the names that a user gives, and a function's attributes, to the target of that function.

use amdgcn_ir::Attributes;
use amdgcn_isa::{Chip, FeatureError, Target};

use crate::{Diagnostic, error};

/// What the user asks for. The module and each function fill in the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// Takes the place of each function's `"target-cpu"`.
    pub chip: Option<Chip>,
    /// Applied after each function's `"target-features"`.
    pub features: Vec<Feature>,
    /// Takes the place of the module's triple.
    pub triple: Option<String>,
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
        // Front ends list many features that change nothing here.
        let own = Feature::list(&attributes.target_features).flatten();
        // Only the last word on a feature must suit the chip.
        let own = own.filter(|own| !self.features.iter().any(|asked| asked.overrides(*own)));
        own.chain(self.features.iter().copied()).try_fold(Target::new(chip), Feature::apply)
    }

    /// The triple of a module that names `own`.
    pub fn triple<'a>(&'a self, own: &'a str) -> Result<&'a str, Diagnostic> {
        match self.triple.as_deref().unwrap_or(own) {
            "" => Ok("amdgcn--"),
            triple => check_triple(triple),
        }
    }
}

impl Feature {
    /// The items of a list such as `+a,-b`. An error names an unknown one.
    pub fn list(text: &str) -> impl Iterator<Item = Result<Self, Diagnostic>> {
        text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(|item| {
            let (enable, name) = (!item.starts_with('-'), item.strip_prefix(['+', '-']).unwrap_or(item));
            let known = Target::FEATURE_NAMES.into_iter().find(|known| *known == name);
            known.map(|name| Self { name, enable }).ok_or_else(|| {
                let all = || format!("the features are {}", Target::FEATURE_NAMES.join(", "));
                let help = did_you_mean(name, Target::FEATURE_NAMES).unwrap_or_else(all);
                error(FeatureError::Unknown(name.to_owned()), help)
            })
        })
    }

    fn overrides(self, earlier: Self) -> bool {
        let picks_size = |feature: Self| feature.enable && feature.name.starts_with("wavefrontsize");
        self.name == earlier.name || picks_size(self) && picks_size(earlier)
    }

    fn apply(target: Target, feature: Self) -> Result<Target, Diagnostic> {
        let help = "leave the feature out, or choose a chip that has it";
        target.with_feature(feature.name, feature.enable).map_err(|cause| error(cause, help))
    }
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

fn did_you_mean<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let word = word.to_lowercase();
    // Among equally near names, the one that starts alike is the likelier.
    let rank = |name: &str| {
        let shared = name.bytes().zip(word.bytes()).take_while(|(a, b)| a == b).count();
        (strsim::damerau_levenshtein(&word, name), std::cmp::Reverse(shared))
    };
    let nearest = names.into_iter().min_by_key(|name| rank(name))?;
    let is_near = rank(nearest).0 <= nearest.len().div_ceil(3) || word.len() > 2 && nearest.contains(&word);
    is_near.then(|| format!("did you mean `{nearest}`?"))
}
