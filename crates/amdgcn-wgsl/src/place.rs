//! Pointers: to variables, which live in registers, and into buffers.

use amdgcn_lower::shader::{BinaryOp, Type, Value, Variable};
use naga::{AddressSpace, GlobalVariable, Handle};

use crate::tree::{Data, Shape, Tree};
use crate::{Item, Result, Translator, unsupported};

const DESCRIPTOR_STRIDE: u32 = 32;

#[derive(Clone)]
pub enum Place {
    /// An index that is not constant leaves a choice: each candidate comes with the condition that picks it.
    Variables(Vec<(Option<Value>, Tree<Variable>)>),
    Buffer {
        descriptor: [Value; 4],
        is_uniform: bool,
        offset: Value,
        shape: Shape,
    },
}

impl Place {
    pub fn of(variables: &Tree<Variable>) -> Self {
        Self::Variables(vec![(None, variables.clone())])
    }
}

impl Translator<'_> {
    /// New variables for a value of this type, set to zero.
    pub fn variables(&mut self, ty: Handle<naga::Type>) -> Result<Tree<Variable>> {
        Ok(Shape::of(self.module, ty)?.scalars(0).map(&mut |(ty, _)| {
            let (variable, zero) = (self.b.variable(ty), self.b.constant(ty, 0));
            self.b.set(variable, zero);
            variable
        }))
    }

    pub fn global(&mut self, handle: Handle<GlobalVariable>) -> Result<Item> {
        let global = &self.module.global_variables[handle];
        match (global.space, &self.privates[handle.index()]) {
            (_, Some(variables)) => Ok(Item::Pointer(Place::of(variables))),
            (AddressSpace::Handle, _) => Ok(Item::Resource(handle)),
            (AddressSpace::Uniform | AddressSpace::Storage { .. }, _) => Ok(Item::Pointer(Place::Buffer {
                descriptor: self.descriptor(handle)?,
                is_uniform: global.space == AddressSpace::Uniform,
                offset: self.b.u32(0),
                shape: Shape::of(self.module, global.ty)?,
            })),
            (space, _) => unsupported(space),
        }
    }

    pub fn descriptor<const DWORDS: usize>(
        &mut self,
        handle: Handle<GlobalVariable>,
    ) -> Result<[Value; DWORDS]> {
        let binding =
            self.module.global_variables[handle].binding.as_ref().ok_or("a resource has no binding")?;
        let start =
            binding.binding.checked_mul(DESCRIPTOR_STRIDE).ok_or("the binding's number is too large")?;
        Ok(std::array::from_fn(|dword| {
            let offset = self.b.u32(start + 4 * dword as u32);
            self.b.load_constant(Type::U32, self.groups[binding.group as usize], offset)
        }))
    }

    pub fn member(&mut self, place: Place, index: u32) -> Place {
        match place {
            Place::Variables(choices) => {
                let member =
                    |(condition, tree): (_, Tree<_>)| (condition, tree.members()[index as usize].clone());
                Place::Variables(choices.into_iter().map(member).collect())
            }
            Place::Buffer { descriptor, is_uniform, offset, shape } => {
                let (start, member) = shape.member(index);
                Place::Buffer {
                    descriptor,
                    is_uniform,
                    offset: self.add(offset, start),
                    shape: member.clone(),
                }
            }
        }
    }

    /// `index` is a `U32`. Past the end, a store does nothing and a load gives another element, or zero.
    pub fn element(&mut self, place: Place, index: Value) -> Place {
        match place {
            Place::Variables(choices) => {
                let mut narrowed = Vec::new();
                for (outer, tree) in choices {
                    for (candidate, member) in (0..).zip(tree.members()) {
                        let own = self.equals(index, candidate);
                        let both = outer.map_or(own, |outer| self.b.binary(BinaryOp::And, outer, own));
                        narrowed.push((Some(both), member.clone()));
                    }
                }
                Place::Variables(narrowed)
            }
            Place::Buffer { descriptor, is_uniform, offset, shape } => {
                let (stride, element) = shape.member(1);
                let stride = self.b.u32(stride);
                let distance = self.b.binary(BinaryOp::Mul, index, stride);
                let offset = self.b.binary(BinaryOp::Add, offset, distance);
                Place::Buffer { descriptor, is_uniform, offset, shape: element.clone() }
            }
        }
    }

    pub fn load(&mut self, place: &Place) -> Data {
        match *place {
            Place::Variables(ref choices) => {
                let mut read = |(condition, tree): &(_, Tree<_>)| {
                    (*condition, tree.map(&mut |variable| self.b.get(variable)))
                };
                let choices: Vec<_> = choices.iter().map(&mut read).collect();
                self.choose(&choices)
            }
            Place::Buffer { descriptor, is_uniform, offset, ref shape } => {
                shape.scalars(0).map(&mut |(ty, start)| {
                    let offset = self.add(offset, start);
                    if is_uniform {
                        self.b.load_uniform(ty, descriptor, offset)
                    } else {
                        self.b.load(ty, descriptor, offset)
                    }
                })
            }
        }
    }

    pub fn store(&mut self, place: &Place, data: &Data) {
        match *place {
            Place::Variables(ref choices) => {
                for (condition, tree) in choices {
                    for (variable, mut value) in tree.leaves().into_iter().zip(data.leaves()) {
                        if let Some(condition) = *condition {
                            let old = self.b.get(variable);
                            value = self.b.select(condition, value, old);
                        }
                        self.b.set(variable, value);
                    }
                }
            }
            Place::Buffer { descriptor, offset, ref shape, .. } => {
                for ((_, start), value) in shape.scalars(0).leaves().into_iter().zip(data.leaves()) {
                    let offset = self.add(offset, start);
                    self.b.store(descriptor, offset, value);
                }
            }
        }
    }

    /// The choice whose condition holds, or else the first.
    pub fn choose(&mut self, choices: &[(Option<Value>, Data)]) -> Data {
        choices[1..].iter().fold(choices[0].1.clone(), |other, (condition, data)| match *condition {
            Some(condition) => Tree::zip([data, &other], &mut |[a, b]| self.b.select(condition, a, b)),
            None => data.clone(),
        })
    }

    /// Whether an integer has these bits.
    pub fn equals(&mut self, value: Value, bits: u32) -> Value {
        let constant = self.b.constant(value.ty(), bits.into());
        self.b.binary(BinaryOp::Eq, value, constant)
    }

    fn add(&mut self, offset: Value, bytes: u32) -> Value {
        let bytes = self.b.u32(bytes);
        self.b.binary(BinaryOp::Add, offset, bytes)
    }
}
