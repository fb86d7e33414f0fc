//! What every pass gets beside the function that it works on.

use amdgcn_image::ImageDesc;
use amdgcn_image::rewrite::{Note, Record, Rewrite};
use amdgcn_image::texture::TextureDesc;
use amdgcn_isa::Target;

use crate::{CalleeId, Function, Location, Module, Op, Options};

/// The surroundings of one function's compilation. Passes hand nothing to each other through it: what a
/// later pass needs is part of the IR, so that it can be printed and read back.
#[derive(Debug)]
pub struct Context<'m> {
    /// The module, without its functions.
    pub module: &'m Module,
    /// What the code is for.
    pub target: Target,
    /// How to compile.
    pub options: Options,
    /// The function's image calls, for the report. They are sorted by location.
    pub calls: Vec<CallRecord>,
    /// The texture operations that have been expanded, for the report.
    pub textures: Vec<TextureRecord>,
    /// For each inlined copy of a callee, what has been added to its locations. They are sorted by that.
    inlined: Vec<(Location, CalleeId)>,
}

impl<'m> Context<'m> {
    /// The surroundings of a function that no pass has seen yet.
    pub fn new(module: &'m Module, target: Target, options: Options, calls: Vec<CallRecord>) -> Self {
        Self { module, target, options, calls, textures: Vec::new(), inlined: Vec::new() }
    }

    /// The last location that an instruction of the function, or the record of a call, has.
    pub fn last_location(&self, function: &Function) -> Location {
        function.last_location().max(self.calls.last().map(|call| call.location).unwrap_or_default())
    }

    /// Records a copy of a callee whose locations count from `first`, which follows all that are in use.
    pub fn note_inlined(&mut self, id: CalleeId, first: Location) {
        let callee = &self.module.callees[id];
        self.inlined.push((first, id));
        self.calls.extend(CallRecord::all_of(callee).into_iter().map(|call| CallRecord {
            location: Location(first.0 + call.location.0),
            callee: Some(callee.name.clone()),
            ..call
        }));
    }

    /// The callee that an instruction was inlined from, and its location there.
    pub fn inlined_from(&self, location: Location) -> Option<(&'m Function, Location)> {
        let &(first, id) = self.inlined[..self.inlined.partition_point(|copy| copy.0 <= location)].last()?;
        Some((&self.module.callees[id], Location(location.0 - first.0)))
    }

    /// The place in [`Context::calls`] of the image call that the instruction at `location` came from.
    pub fn call_at(&self, location: Location) -> Option<usize> {
        self.calls.binary_search_by_key(&location, |call| call.location).ok()
    }

    /// Records a rewrite that has moved or copied the image call at `location`, unless it is recorded already.
    pub fn note_motion(&mut self, location: Location, rewrite: Rewrite, partner: Option<Location>) {
        let note = Note::of_motion(rewrite, partner.and_then(|partner| self.call_at(partner)));
        if let Some(notes) = self.call_at(location).map(|place| &mut self.calls[place].record.notes)
            && !notes.contains(&note)
        {
            notes.push(note);
        }
    }

    /// Records a copy of the image call at `location`, and returns the location for the copy.
    pub fn copy_call(&mut self, location: Location) -> Location {
        let (Some(place), Some(last)) = (self.call_at(location), self.calls.last()) else { return location };
        let (location, original) = (Location(last.location.0 + 1), self.calls[place].clone());
        self.calls.push(CallRecord {
            location,
            record: Record::unchanged(original.record.written),
            ..original
        });
        location
    }
}

/// One texture operation of the source. Its fix-ups follow from it and the target.
#[derive(Clone, Copy, Debug)]
pub struct TextureRecord {
    /// Its position, as the user knows it.
    pub tag: u32,
    /// Its line of the source, if that is known.
    pub line: Option<u32>,
    /// What it is.
    pub desc: TextureDesc,
}

/// One image call of the source, and what has become of it.
#[derive(Clone, Debug)]
pub struct CallRecord {
    /// Its identity: each copy of a call has a location of its own, which its instructions carry to the end.
    pub location: Location,
    /// The function that it was inlined from.
    pub callee: Option<String>,
    /// Its position in the function that it was written in, as the user knows it.
    pub tag: u32,
    /// Its line in the source text.
    pub line: Option<u32>,
    /// Whether the source uses a result.
    pub is_used: bool,
    /// The place in [`Context::textures`] of the operation that it is a part of.
    pub texture: Option<usize>,
    /// The rewrites. The partner of a note is a place in [`Context::calls`].
    pub record: Record,
}

impl CallRecord {
    /// A call that no pass has seen yet.
    pub fn new(location: Location, desc: ImageDesc, is_used: bool) -> Self {
        Self {
            location,
            callee: None,
            tag: location.0,
            line: None,
            is_used,
            texture: None,
            record: Record::unchanged(desc),
        }
    }

    /// The image calls of a function whose image operations each have a location of their own, sorted by that.
    pub fn all_of(function: &Function) -> Vec<Self> {
        let uses = function.use_counts();
        let call = |inst| {
            let Op::Image(desc) = function.op(inst) else { return None };
            let is_used = function.results(inst).any(|result| uses[result] > 0);
            Some(Self::new(function.location(inst), desc, is_used))
        };
        let mut calls: Vec<_> = function.all_insts().filter_map(call).collect();
        calls.sort_by_key(|call| call.location);
        calls
    }
}
