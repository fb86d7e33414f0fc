//! Expressions: those that name or build something here, and the others by their kind.

use std::rc::Rc;

use amdgcn_lower::shader::{Type, UnaryOp};
use naga::{Arena, Expression, Handle, Literal, RelationalFunction, TypeInner, UnaryOperator};

use super::address::Address;
use super::data::Data;
use super::emitter::Num;
use super::place::Place;
use super::shape::{Kind, Shape, scalar_type};
use super::state::{Frame, Item, Translator};
use super::{math, memory, operator};
use crate::error::{Error, Result};

impl<'a> Translator<'a> {
    pub fn evaluate(&mut self, frame: &Frame<'a>, handle: Handle<Expression>) -> Result<Item<'a>> {
        if let Some(Some(item)) = frame.items.get(handle.index()) {
            return Ok(item.clone());
        }
        Ok(match frame.expressions[handle] {
            Expression::FunctionArgument(index) => frame.arguments[index as usize].clone(),
            Expression::GlobalVariable(global) => self.global(global)?,
            Expression::LocalVariable(local) => Item::Pointer(frame.locals[local.index()].clone()),
            Expression::AccessIndex { base, index } => match self.evaluate(frame, base)? {
                Item::Pointer(place) => Item::Pointer(place.member(index)),
                Item::Data(Data::Array(array)) => Item::Data(memory::read(&array.member(index))),
                Item::Data(data) => Item::Data(data.members()[index as usize].clone()),
                Item::Resource(array) => self.bound_element(array, self.e.literal(Type::U32, index))?,
            },
            Expression::Access { base, index } => {
                let index = self.scalar(frame, index)?.convert(Type::U32);
                match self.evaluate(frame, base)? {
                    Item::Pointer(place) => Item::Pointer(place.element(index)),
                    Item::Data(Data::Array(array)) => Item::Data(memory::read(&array.element(index))),
                    Item::Data(data) => Item::Data(data.pick(index)),
                    Item::Resource(array) => self.bound_element(array, index)?,
                }
            }
            _ => Item::Data(self.compute(frame, handle)?),
        })
    }

    pub fn data(&mut self, frame: &Frame<'a>, handle: Handle<Expression>) -> Result<Data<'a>> {
        match self.evaluate(frame, handle)? {
            Item::Data(data) => Ok(data),
            _ => Err(Error::new("expected a value")),
        }
    }

    pub fn scalar(&mut self, frame: &Frame<'a>, handle: Handle<Expression>) -> Result<Num<'a>> {
        Ok(self.data(frame, handle)?.scalar())
    }

    pub fn place(&mut self, frame: &Frame<'a>, handle: Handle<Expression>) -> Result<Place<'a>> {
        match self.evaluate(frame, handle)? {
            Item::Pointer(place) => Ok(place),
            _ => Err(Error::new("expected a pointer")),
        }
    }

    /// The value of one of the module's constant expressions.
    pub fn constant(&mut self, handle: Handle<Expression>) -> Result<Data<'a>> {
        self.data(&Frame::new(&self.job.module.global_expressions), handle)
    }

    fn compute(&mut self, frame: &Frame<'a>, handle: Handle<Expression>) -> Result<Data<'a>> {
        let mut data = |handle| self.data(frame, handle);
        Ok(match frame.expressions[handle] {
            Expression::Literal(literal) => self.literal(literal)?.into(),
            Expression::Constant(constant) => self.constant(self.job.module.constants[constant].init)?,
            Expression::ZeroValue(ty) => memory::zero_value(self.e, self.shapes.get(ty)?),
            Expression::Compose { ty, ref components } => self.compose(frame, handle, ty, components)?,
            Expression::Splat { size, value } => Data::list(vec![data(value)?; size as usize]),
            Expression::Swizzle { size, vector, pattern } => {
                let components = data(vector)?.scalars();
                Data::of(pattern[..size as usize].iter().map(|&component| components[component as usize]))
            }
            Expression::Load { pointer } => self.place(frame, pointer)?.load(),
            Expression::ArrayLength(array) => match self.evaluate(frame, array)? {
                Item::Pointer(Place::Memory(address)) => address.length().into(),
                _ => return Err(Error::unsupported("the length of a binding array")),
            },
            Expression::Unary { op: UnaryOperator::Negate, expr } => data(expr)?.map(|x| -x),
            Expression::Unary { expr, .. } => data(expr)?.map(|x| x.unary(UnaryOp::Not)),
            Expression::Binary { op, left, right } => operator::binary(op, &data(left)?, &data(right)?),
            Expression::Select { condition, accept, reject } => {
                Data::zip([&data(condition)?, &data(accept)?, &data(reject)?], |[it, a, b]| it.select(a, b))
            }
            Expression::Relational { fun: RelationalFunction::All, argument } => {
                data(argument)?.reduce(|a, b| a & b)
            }
            Expression::Relational { fun: RelationalFunction::Any, argument } => {
                data(argument)?.reduce(|a, b| a | b)
            }
            Expression::Derivative { axis, ctrl, expr } => {
                data(expr)?.map(|x| math::derivative(x, axis, ctrl))
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let arguments = [Some(arg), arg1, arg2, arg3].into_iter().flatten().map(data);
                math::call(fun, &arguments.collect::<Result<Vec<_>>>()?)?
            }
            Expression::As { expr, target } => {
                let ty = scalar_type(target)?;
                data(expr)?.map(|x| operator::convert(x, ty))
            }
            Expression::Bitcast { expr, ty } => {
                let x = data(expr)?;
                operator::bitcast(&x, memory::zero_value(self.e, self.shapes.get(ty)?).scalar().ty())
            }
            ref other => self.texture_function(frame, other)?,
        })
    }

    fn literal(&self, literal: Literal) -> Result<Num<'a>> {
        let bits = match literal {
            Literal::Bool(value) => value.into(),
            Literal::F16(value) => value.to_bits().into(),
            Literal::F32(value) => value.to_bits().into(),
            Literal::F64(value) | Literal::AbstractFloat(value) => value.to_bits(),
            Literal::U16(value) => value.into(),
            Literal::U32(value) => value.into(),
            Literal::U64(value) => value,
            Literal::I16(value) => value.cast_unsigned().into(),
            Literal::I32(value) => value.cast_unsigned().into(),
            Literal::I64(value) | Literal::AbstractInt(value) => value.cast_unsigned(),
        };
        let ty = scalar_type(literal.scalar())?;
        Ok(self.e.num(|b| b.constant(ty, bits)))
    }

    fn compose(
        &mut self,
        frame: &Frame<'a>,
        whole: Handle<Expression>,
        ty: Handle<naga::Type>,
        components: &[Handle<Expression>],
    ) -> Result<Data<'a>> {
        let key = std::ptr::from_ref(&frame.expressions[whole]);
        if let Some(table) = self.tables.get(&key) {
            return Ok(table.clone());
        }
        let shape = self.shapes.get(ty)?;
        let parts = Data::List(components.iter().map(|&it| self.data(frame, it)).collect::<Result<_>>()?);
        Ok(match shape.kind {
            Kind::Array(_) if is_constant(frame.expressions, whole) => {
                let here = self.e.switch_to(self.prologue);
                let table = self.array(shape, &parts)?;
                self.prologue = self.e.switch_to(here);
                self.tables.insert(key, table.clone());
                table
            }
            Kind::Array(_) => self.array(shape, &parts)?,
            // A vector may be made of shorter ones.
            _ if matches!(self.job.module.types[ty].inner, TypeInner::Vector { .. }) => {
                Data::of(parts.scalars())
            }
            _ => parts,
        })
    }

    fn array(&mut self, shape: Rc<Shape>, elements: &Data<'a>) -> Result<Data<'a>> {
        let address = Address::private(self.e, shape);
        for (at, element) in (0..).zip(elements.members()) {
            self.locate(self.span)?;
            memory::write(&address.member(at), element);
        }
        Ok(Data::Array(address.fixed()))
    }
}

/// naga has folded all else that is constant.
fn is_constant(expressions: &Arena<Expression>, whole: Handle<Expression>) -> bool {
    let (mut seen, mut open) = (naga::FastHashSet::default(), vec![whole]);
    while let Some(handle) = open.pop() {
        match expressions[handle] {
            Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_) => {}
            Expression::Splat { value, .. } => open.push(value),
            Expression::Compose { ref components, .. } => {
                open.extend(components.iter().filter(|&&it| seen.insert(it)))
            }
            _ => return false,
        }
    }
    true
}
