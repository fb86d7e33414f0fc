//! Expressions, apart from the built-in functions.

use amdgcn_lower::shader::{BinaryOp, Type, UnaryOp, Value};
use naga::{
    BinaryOperator, DerivativeAxis, Expression, Handle, Literal, RelationalFunction, TypeInner, UnaryOperator,
};

use crate::place::Place;
use crate::tree::{Data, Shape, Tree, scalar_type};
use crate::{Frame, Item, Result, Translator, unsupported};

impl<'m> Translator<'m> {
    pub fn evaluate(&mut self, frame: &Frame<'m>, handle: Handle<Expression>) -> Result<Item> {
        if let Some(item) = &frame.items[handle.index()] {
            return Ok(item.clone());
        }
        Ok(match frame.expressions[handle] {
            Expression::FunctionArgument(index) => frame.arguments[index as usize].clone(),
            Expression::GlobalVariable(global) => self.global(global)?,
            Expression::LocalVariable(local) => Item::Pointer(Place::of(&frame.locals[local.index()])),
            Expression::AccessIndex { base, index } => match self.evaluate(frame, base)? {
                Item::Pointer(place) => Item::Pointer(self.member(place, index)),
                _ => Item::Data(self.data(frame, base)?.members()[index as usize].clone()),
            },
            Expression::Access { base, index } => {
                let index = self.data(frame, index)?.scalar();
                let index = self.b.bitcast(index, Type::U32);
                match self.evaluate(frame, base)? {
                    Item::Pointer(place) => Item::Pointer(self.element(place, index)),
                    _ => Item::Data(self.data(frame, base).map(|data| self.pick(&data, index))?),
                }
            }
            ref other => Item::Data(self.compute(frame, other)?),
        })
    }

    pub fn data(&mut self, frame: &Frame<'m>, handle: Handle<Expression>) -> Result<Data> {
        match self.evaluate(frame, handle)? {
            Item::Data(data) => Ok(data),
            _ => Err("this example does not support arrays of resources".into()),
        }
    }

    pub fn place(&mut self, frame: &Frame<'m>, handle: Handle<Expression>) -> Result<Place> {
        match self.evaluate(frame, handle)? {
            Item::Pointer(place) => Ok(place),
            _ => Err("expected a pointer".into()),
        }
    }

    /// The value of one of the module's constant expressions.
    pub fn constant(&mut self, handle: Handle<Expression>) -> Result<Data> {
        self.data(&Frame::new(&self.module.global_expressions, Vec::new()), handle)
    }

    fn compute(&mut self, frame: &Frame<'m>, expression: &Expression) -> Result<Data> {
        let mut data = |handle| self.data(frame, handle);
        Ok(match *expression {
            Expression::Literal(literal) => Tree::Leaf(self.literal(literal)?),
            Expression::Constant(constant) => self.constant(self.module.constants[constant].init)?,
            Expression::ZeroValue(ty) => {
                Shape::of(self.module, ty)?.scalars(0).map(&mut |(ty, _)| self.b.constant(ty, 0))
            }
            Expression::Compose { ty, ref components } => {
                let whole = Tree::List(components.iter().copied().map(data).collect::<Result<_>>()?);
                // A vector may be made of shorter ones.
                if let TypeInner::Vector { .. } = self.module.types[ty].inner {
                    Tree::of(whole.leaves())
                } else {
                    whole
                }
            }
            Expression::Splat { size, value } => Tree::List(vec![data(value)?; size as usize]),
            Expression::Swizzle { size, vector, pattern } => {
                let lanes = data(vector)?.leaves();
                Tree::of(pattern[..size as usize].iter().map(|&lane| lanes[lane as usize]))
            }
            Expression::Load { pointer } => self.place(frame, pointer).map(|place| self.load(&place))?,
            Expression::Unary { op, expr } => {
                let x = data(expr)?;
                self.unary(if op == UnaryOperator::Negate { UnaryOp::Neg } else { UnaryOp::Not }, &x)
            }
            Expression::Binary { op, left, right } => {
                let (left, right) = (data(left)?, data(right)?);
                self.operator(op, &left, &right)
            }
            Expression::Select { condition, accept, reject } => {
                let operands = [data(condition)?, data(accept)?, data(reject)?];
                Tree::zip(operands.each_ref(), &mut |[condition, a, b]| self.b.select(condition, a, b))
            }
            Expression::Derivative { axis, expr, .. } => data(expr).map(|x| self.derivative(axis, &x))?,
            Expression::Relational { fun: RelationalFunction::All, argument } => {
                data(argument).map(|x| self.reduce(BinaryOp::And, &x))?
            }
            Expression::Relational { fun: RelationalFunction::Any, argument } => {
                data(argument).map(|x| self.reduce(BinaryOp::Or, &x))?
            }
            Expression::Math { fun, arg, arg1, arg2, .. } => {
                let arguments =
                    [Some(arg), arg1, arg2].into_iter().flatten().map(data).collect::<Result<Vec<_>>>()?;
                self.math(fun, &arguments)?
            }
            Expression::As { expr, target } => {
                let (x, ty) = (data(expr)?, scalar_type(target)?);
                x.map(&mut |x| self.b.convert(x, ty))
            }
            Expression::Bitcast { expr, ty } => {
                let (x, (ty, _)) = (data(expr)?, Shape::of(self.module, ty)?.scalars(0).scalar());
                x.map(&mut |x| self.b.bitcast(x, ty))
            }
            ref other => self.texture_function(frame, other)?,
        })
    }

    fn literal(&mut self, literal: Literal) -> Result<Value> {
        Ok(match literal {
            Literal::F32(value) => self.b.f32(value),
            Literal::U32(value) => self.b.u32(value),
            Literal::I32(value) => self.b.constant(Type::I32, value.cast_unsigned().into()),
            Literal::Bool(value) => self.b.constant(Type::Bool, value.into()),
            other => return unsupported(other),
        })
    }

    fn pick(&mut self, data: &Data, index: Value) -> Data {
        let choice =
            |(candidate, member): (u32, &Data)| (Some(self.equals(index, candidate)), member.clone());
        let choices: Vec<_> = (0..).zip(data.members()).map(choice).collect();
        self.choose(&choices)
    }

    fn derivative(&mut self, axis: DerivativeAxis, x: &Data) -> Data {
        match axis {
            DerivativeAxis::X => self.unary(UnaryOp::DerivativeX, x),
            DerivativeAxis::Y => self.unary(UnaryOp::DerivativeY, x),
            DerivativeAxis::Width => {
                let [x, y] = [DerivativeAxis::X, DerivativeAxis::Y].map(|axis| {
                    let change = self.derivative(axis, x);
                    self.unary(UnaryOp::Abs, &change)
                });
                self.binary(BinaryOp::Add, &x, &y)
            }
        }
    }

    fn operator(&mut self, op: BinaryOperator, left: &Data, right: &Data) -> Data {
        use BinaryOperator::*;
        let (ty, both_are_lists) =
            (left.scalar().ty(), left.members().len() > 1 && right.members().len() > 1);
        let right = match op {
            Multiply if both_are_lists && (left.is_matrix() || right.is_matrix()) => {
                return self.product(left, right);
            }
            Divide | Modulo if ty != Type::F32 => {
                &Tree::zip([left, right], &mut |[a, b]| self.safe_divisor(a, b))
            }
            ShiftLeft | ShiftRight => &right.map(&mut |by| self.b.bitcast(by, ty)),
            _ => right,
        };
        let op = match op {
            Add => BinaryOp::Add,
            Subtract => BinaryOp::Sub,
            Multiply => BinaryOp::Mul,
            Divide => BinaryOp::Div,
            Modulo => BinaryOp::Rem,
            Equal => BinaryOp::Eq,
            NotEqual => BinaryOp::Ne,
            Less => BinaryOp::Lt,
            LessEqual => BinaryOp::Le,
            Greater => BinaryOp::Gt,
            GreaterEqual => BinaryOp::Ge,
            And | LogicalAnd => BinaryOp::And,
            InclusiveOr | LogicalOr => BinaryOp::Or,
            ExclusiveOr => BinaryOp::Xor,
            ShiftLeft => BinaryOp::Shl,
            ShiftRight => BinaryOp::Shr,
        };
        self.binary(op, left, right)
    }

    /// Where the quotient does not exist or does not fit, WGSL divides by 1.
    fn safe_divisor(&mut self, dividend: Value, divisor: Value) -> Value {
        let mut is_unsafe = self.equals(divisor, 0);
        if divisor.ty() == Type::I32 {
            let (is_lowest, is_minus_one) = (self.equals(dividend, 1 << 31), self.equals(divisor, u32::MAX));
            let overflows = self.b.binary(BinaryOp::And, is_lowest, is_minus_one);
            is_unsafe = self.b.binary(BinaryOp::Or, is_unsafe, overflows);
        }
        let one = self.b.constant(divisor.ty(), 1);
        self.b.select(is_unsafe, one, divisor)
    }
}
