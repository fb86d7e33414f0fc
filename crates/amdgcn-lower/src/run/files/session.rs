//! A device whose memory comes from files, and goes back to them.

use std::path::PathBuf;

use amdgcn_driver::error;
use amdgcn_files::output::{self, Identities, WriteError};
use amdgcn_files::{Array, FileKind, Layout};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::memory::{File, Memory, Source};
use super::texels;
use crate::Error;
use crate::descriptor::Format;
use crate::image::Dim;
use crate::run::{Buffer, Device, Image};

/// Loads a run's inputs, and remembers its outputs. Nothing is written before [`Self::save`], but an output that
/// could not be written is refused when it is declared.
#[derive(Debug)]
pub struct Session {
    /// Run the program on this.
    pub device: Device,
    outputs: Vec<Output>,
}

#[derive(Debug)]
struct Output {
    file: File,
    /// The same for all paths of the file.
    identity: PathBuf,
    layout: Layout,
    resource: Resource,
}

#[derive(Debug)]
enum Resource {
    Buffer(Buffer),
    Image(Image),
}

impl Session {
    /// A session without outputs.
    pub fn new(device: Device) -> Self {
        Self { device, outputs: Vec::new() }
    }

    /// For a command-line tool. The run shows its progress if standard error is a terminal, and an interrupt ends
    /// the process at a moment when it leaves no temporary file.
    pub fn attach_to_terminal(&mut self) -> Result<(), Error> {
        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        bar.set_style(
            ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left").unwrap_or(bar.style()),
        );
        self.device.on_progress(move |done, all| {
            bar.set_length(all);
            if done < all { bar.set_position(done) } else { bar.finish_and_clear() }
        });
        let help = "check the process's limits, with ulimit -a";
        Ok(output::handle_signals()
            .map_err(|cause| error(format!("cannot handle signals: {cause}"), help))?)
    }

    /// A buffer with the bytes of an array.
    pub fn buffer(&mut self, memory: &Memory) -> Result<Buffer, Error> {
        let Array { layout, bytes } = memory.as_buffer()?;
        let buffer = self.device.named_buffer(&format!("the buffer `{memory}`"), &bytes)?;
        self.declare_output(memory, layout, Resource::Buffer(buffer))?;
        Ok(buffer)
    }

    /// An image. `dim` says what the array's axes mean, and `format` is the one that the program declares, if any.
    /// A PNG is converted to that, and an `out:` without TYPE gets it. A `.npy` file must hold its very texels.
    pub fn image(&mut self, memory: &Memory, dim: Dim, format: Option<Format>) -> Result<Image, Error> {
        let name = format!("the image `{memory}`");
        let image = match &memory.source {
            Source::Files(files) => self.load_image(&name, files, dim, format)?,
            Source::Zeros { extent, element } => {
                let (usual, channels) = format.map_or((memory.default_element(), 4), texels::storage);
                let shape = extent.iter().rev().map(|&size| size.into()).chain([channels as u64]).collect();
                let layout = Layout::new(element.unwrap_or(usual), shape);
                layout.bytes().map_err(|cause| error(&cause, cause.help))?;
                self.device.named_image(&name, &texels::image_of(&layout, dim, format)?)?
            }
        };
        self.declare_output(memory, texels::layout_of(image.shape(), 0), Resource::Image(image.clone()))?;
        Ok(image)
    }

    /// Writes every output, all or none. Call it after a run that succeeded.
    pub fn save(self) -> Result<(), Error> {
        let encode = |Output { file, layout, resource, .. }: &Output| {
            let bytes = match resource {
                Resource::Buffer(buffer) => self.device.read(buffer),
                Resource::Image(image) => self.device.read_image(image, 0),
            };
            let encoded = file.kind.encode(Array { layout: layout.clone(), bytes });
            encoded.map_err(|cause| file.explain(&cause, cause.help))
        };
        let contents = self.outputs.iter().map(encode).collect::<Result<Vec<_>, _>>()?;
        let files: Vec<_> =
            self.outputs.iter().zip(&contents).map(|(it, bytes)| (&*it.file.path, &**bytes)).collect();
        Ok(output::write(&files).map_err(|cause| error(cause, WriteError::HELP))?)
    }

    fn load_image(
        &mut self,
        name: &str,
        files: &[File],
        dim: Dim,
        format: Option<Format>,
    ) -> Result<Image, Error> {
        let (first, smaller) = (read_texels(&files[0], format)?, &files[1..]);
        let mut shape = texels::image_of(&first.layout, dim, format)?;
        shape.levels = files.len() as u32;
        let image = self.device.named_image(name, &shape)?;
        self.device.write_image(&image, 0, &first.bytes)?;
        for (level, file) in (1..).zip(smaller) {
            let (array, wanted) = (read_texels(file, Some(shape.format))?, texels::layout_of(&shape, level));
            if array.layout != wanted {
                let cause = format!("mip level {level} must be {wanted}, not {}", array.layout);
                return Err(
                    file.explain(cause, "each level has half the sizes of the one before, rounded down")
                );
            }
            self.device.write_image(&image, level, &array.bytes)?;
        }
        Ok(image)
    }

    fn declare_output(&mut self, memory: &Memory, layout: Layout, resource: Resource) -> Result<(), Error> {
        let Some(file) = memory.destination.clone() else { return Ok(()) };
        file.kind.check(&layout).map_err(|cause| file.explain(&cause, cause.help))?;
        output::check_writable(&file.path).map_err(|cause| error(cause, WriteError::HELP))?;
        let identity = Identities::default().of(&file.path);
        if !output::is_device(&file.path) && self.outputs.iter().any(|other| other.identity == identity) {
            return Err(file.explain("two outputs go to this file", "give each its own"));
        }
        self.outputs.push(Output { file, identity, layout, resource });
        Ok(())
    }
}

fn read_texels(file: &File, format: Option<Format>) -> Result<Array, Error> {
    match (file.read()?, file.kind, format.map(texels::storage)) {
        (array, FileKind::Png, Some((element, channels))) => {
            array.convert_picture(element, channels).map_err(|cause| file.explain(&cause, cause.help))
        }
        (array, ..) => Ok(array),
    }
}
