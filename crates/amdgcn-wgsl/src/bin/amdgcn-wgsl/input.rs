//! The arguments that say what to compile and for which chip.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use amdgcn_lower::shader::Shader;
use amdgcn_lower::{Binary, Compiler, FloatRules, Target};
use amdgcn_wgsl::{Error, Layout, Module, Pipeline, SOURCE_BYTES, Stage};

#[derive(clap::Args)]
pub struct Input {
    /// A number such as gfx1100, a name such as fiji, or a generic target
    chip: String,
    /// The WGSL source, or - for standard input
    file: PathBuf,
    /// Take only this entry point; may be repeated
    #[arg(long = "entry", value_name = "NAME")]
    entries: Vec<String>,
    /// Give an override, by its name or its id, a number, true or false; may be repeated
    #[arg(long = "override", value_name = "NAME=VALUE", value_parser = parse_override)]
    overrides: Vec<(String, f64)>,
    /// The vertex inputs that advance with the instance
    #[arg(long, value_name = "LOCATION,...", value_delimiter = ',')]
    per_instance: Vec<u32>,
    /// Promise that no multisampled texture has an FMASK
    #[arg(long)]
    no_fmask: bool,
    /// Do without relaxed math: fuse nothing, and divide exactly
    #[arg(long)]
    exact_math: bool,
    /// Target features, such as +wavefrontsize64
    #[arg(long, value_name = "+A,-B", allow_hyphen_values = true)]
    mattr: Option<String>,
    /// Follow the conventions of a driver, such as amdgcn-mesa-mesa3d
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// 0 runs no optional pass; the others all mean the same
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 2, value_parser = clap::value_parser!(u8).range(..=3))]
    level: u8,
}

/// A module, and how to compile it.
pub struct Program<'a> {
    pub input: &'a Input,
    pub target: Target,
    pub module: Module,
    pipeline: Pipeline,
}

/// One entry point.
pub struct Compiled {
    pub shader: Shader,
    pub layout: Layout,
    pub binary: Binary,
}

impl Input {
    /// What messages call the file.
    pub fn name(&self) -> String {
        self.path().map_or_else(|| "<stdin>".to_owned(), |path| path.display().to_string())
    }

    /// `None` for standard input.
    pub fn path(&self) -> Option<&PathBuf> {
        Some(&self.file).filter(|path| path.as_os_str() != "-")
    }

    /// The text, which is UTF-8 unless a byte-order mark says otherwise.
    pub fn read(&self) -> Result<String, Error> {
        // UTF-16 takes up to twice the bytes, and the parser refuses what is too long.
        let (mut bytes, limit) = (Vec::new(), 2 * SOURCE_BYTES as u64 + 4);
        let read = match self.path() {
            Some(path) => File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)),
            None => io::stdin().take(limit).read_to_end(&mut bytes),
        };
        read.map_err(|cause| Error::new(format!("cannot read the input: {cause}")))?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    pub fn open(&self, source: &str) -> Result<Program<'_>, Error> {
        let target =
            self.mattr.iter().try_fold(Target::new(&self.chip)?, |it, list| it.with_features(list))?;
        let target = self.mtriple.iter().try_fold(target, |it, triple| it.with_triple(triple))?;
        let mut pipeline = Pipeline::default();
        pipeline.overrides.clone_from(&self.overrides);
        pipeline.per_instance.clone_from(&self.per_instance);
        pipeline.no_fmask = self.no_fmask;
        Ok(Program { input: self, target, module: Module::parse(source)?, pipeline })
    }
}

impl Program<'_> {
    /// The entry points that were asked for, or else all.
    pub fn entries(&self) -> Result<Vec<(&str, Stage)>, Error> {
        let wanted = &self.input.entries;
        wanted.iter().try_for_each(|name| self.module.stage_of(name).map(drop))?;
        let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|it| it == name);
        let entries: Vec<_> = self.module.entry_points().filter(|(name, _)| is_wanted(name)).collect();
        if entries.is_empty() {
            let error = Error::new("the file has no entry point");
            return Err(error.note("mark a function with @vertex, @fragment or @compute"));
        }
        Ok(entries)
    }

    pub fn compile(&self, entry: &str) -> Result<Compiled, Error> {
        let translation = self.module.translate(entry, &self.target, &self.pipeline)?;
        let mut options = translation.options();
        options.optimize = self.input.level > 0;
        if self.input.exact_math {
            options.float_rules = FloatRules::Exact;
        }
        let binary = Compiler::new(options).compile(&translation.shader)?;
        Ok(Compiled { shader: translation.shader, layout: translation.layout, binary })
    }
}

fn parse_override(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let number = match value.trim() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        // With or without the suffix of a WGSL literal.
        number => number.strip_suffix(['u', 'i', 'f', 'h']).unwrap_or(number).parse().ok(),
    };
    let number =
        number.filter(|it: &f64| it.is_finite()).ok_or("the value must be a number, true or false")?;
    Ok((name.trim().to_owned(), number))
}
