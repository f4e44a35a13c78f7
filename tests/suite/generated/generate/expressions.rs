//! Expressions. Only [`Generator::effect`] makes any that write, and only where the language orders them.

use super::Generator;
use super::places::Use;
use crate::generated::program::*;

impl Generator {
    pub(super) fn expression(&mut self, ty: &Type, depth: usize) -> Expr {
        let made = match self.below(if depth == 0 { 4 } else { 16 }) {
            0 => None,
            1..=3 => self.place(Some(ty), Use::Read, depth),
            4 if ty.size() > 1 => {
                Some(Expr::new(ty, Form::Construct, ty.parts().map(|part| self.expression(&part, depth - 1)).collect()))
            }
            4 if let Type::Vector(Kind::Handle(_), _) = ty => {
                Some(Expr::new(ty, Form::Descriptor, vec![self.expression(&WORD, depth - 1)]))
            }
            4 | 7 if *ty == WORD => Some(self.word(depth - 1)),
            5 => self.call(Some(ty), false, depth - 1),
            6 => {
                let op = self.pick(&["?:", "pick"]);
                Some(self.apply(op, ty, &[BOOL, ty.clone(), ty.clone()], depth))
            }
            _ => self.arithmetic(ty, depth).or_else(|| self.place(Some(ty), Use::Read, depth)),
        };
        made.unwrap_or_else(|| self.literal(ty))
    }

    /// An expression for where the language converts to `ty`, so it may have another type.
    pub(super) fn converted(&mut self, ty: &Type, depth: usize) -> Expr {
        match *ty {
            Type::Vector(kind, count) if (kind.is_integer() || kind == Kind::Bool) && self.one_in(4) => {
                let from = if self.one_in(4) { Kind::Bool } else { self.integer() };
                let from = Type::Vector(from, self.pick(&[1, count, count, count.max(4)]));
                Expr::new(ty, Form::Implicit, vec![self.expression(&from, depth)])
            }
            _ => self.expression(ty, depth),
        }
    }

    /// A call that may write, `++` or `--`, perhaps under a condition.
    pub(super) fn effect(&mut self, wanted: Option<&Type>, depth: usize) -> Option<Expr> {
        let conditional = |ty: &Type, op, args| Some(Expr::new(ty, Form::Apply(op), args));
        match self.below(8) {
            0 => self.step(wanted),
            1 if depth > 0 => {
                let effect = self.effect(wanted, 0)?;
                let mut args = vec![self.expression(&BOOL, 1), self.expression(&effect.ty, 1)];
                args.insert(1 + self.below(2), effect.clone());
                conditional(&effect.ty, "?:", args)
            }
            2 | 3 if depth > 0 && wanted.is_none_or(|ty| *ty == BOOL) => {
                let effect = self.effect(Some(&BOOL), 0).or_else(|| {
                    let count = self.effect(Some(&WORD), 0)?;
                    Some(Expr::new(&BOOL, Form::Implicit, vec![count]))
                })?;
                let mut args = vec![self.expression(&BOOL, 1)];
                args.insert(self.below(2), effect);
                conditional(&BOOL, self.pick(&["&&", "||"]), args)
            }
            _ => self.call(wanted, !self.current.is_pure, 1),
        }
    }

    pub(super) fn step(&mut self, wanted: Option<&Type>) -> Option<Expr> {
        let ty = wanted.cloned().unwrap_or_else(|| Type::Vector(self.integer(), 1));
        let place = self.place(Some(&ty), Use::Write, 0).filter(|_| ty.size() == 1 && ty.kind().is_integer())?;
        Some(Expr::new(&ty, Form::Step { is_up: self.one_in(2), is_prefix: self.one_in(2) }, vec![place]))
    }

    fn apply(&mut self, op: &'static str, ty: &Type, inputs: &[Type], depth: usize) -> Expr {
        Expr::new(ty, Form::Apply(op), inputs.iter().map(|input| self.expression(input, depth - 1)).collect())
    }

    fn arithmetic(&mut self, ty: &Type, depth: usize) -> Option<Expr> {
        let (kind, both) = (ty.kind(), vec![ty.clone(), ty.clone()]);
        if ty.is_aggregate() || matches!(kind, Kind::Handle(_)) {
            return None;
        }
        // A sum of products is exact in these.
        let has_products = matches!(kind, Kind::Float(32 | 64) | Kind::Unsigned(32) | Kind::Signed(32));
        let (inner, count) = self.inner_size(ty);
        let other = Type::Vector(self.number(), count);
        let (ops, inputs): (&[_], _) = match (ty, kind, self.below(11)) {
            (&Type::Matrix(_, rows, columns), _, 0..=2) => (&["transpose"], vec![Type::Matrix(kind, columns, rows)]),
            (&Type::Matrix(_, rows, columns), _, 3 | 4) if has_products => {
                (&["mul"], vec![Type::Matrix(kind, rows, inner), Type::Matrix(kind, inner, columns)])
            }
            (Type::Matrix(..), ..) => (&["+", "-", "*"], both),
            (_, _, 0) => return Some(Expr::new(ty, Form::Cast, vec![self.expression(&other, depth - 1)])),
            (_, Kind::Bool, 1) if count == 1 => (&["any", "all"], vec![Type::Vector(kind, inner)]),
            (_, Kind::Bool, 2) => (&["!"], vec![ty.clone()]),
            (_, Kind::Bool, 3 | 4) => (if count == 1 { &["&&", "||", "==", "!="] } else { &["and", "or"] }, both),
            (_, Kind::Bool, 5) => return Some(self.mixed(&["<", "<=", ">", ">="], ty, &other, depth)),
            (_, Kind::Bool, _) => (&["<", "<=", ">", ">=", "==", "!="], vec![other.clone(), other]),
            (_, _, 1) => (&["select"], [vec![Type::Vector(Kind::Bool, count)], both].concat()),
            (_, _, 2) if has_products && count == 1 => (&["dot"], vec![Type::Vector(kind, inner); 2]),
            (_, _, 2) if has_products && count <= 4 => {
                (&["mul"], vec![Type::Matrix(kind, count, inner), Type::Vector(kind, inner)])
            }
            (_, _, 3) if has_products && (2..=4).contains(&count) => {
                (&["mul"], vec![Type::Vector(kind, inner), Type::Matrix(kind, inner, count)])
            }
            (_, _, 4) => return Some(self.mixed(&["+", "-", "*"], ty, ty, depth)),
            (_, Kind::Float(_), 5) => (&["-", "abs"], vec![ty.clone()]),
            (_, Kind::Float(_), _) => (&["+", "-", "*", "min", "max"], both),
            (_, UINT, 5) => (&["~", "-", "countbits", "reversebits", "firstbitlow", "firstbithigh"], vec![ty.clone()]),
            (_, Kind::Signed(32), 5) => (&["~", "-", "abs", "sign"], vec![ty.clone()]),
            (_, _, 5) => (&["~", "-"], vec![ty.clone()]),
            (_, Kind::Unsigned(_), 6) => (&["%"], both),
            (_, _, 6) if self.one_in(2) => (&["mad"], vec![ty.clone(); 3]),
            _ => (&["+", "+", "-", "*", "/", "&", "|", "^", "<<", ">>", "min", "max"], both),
        };
        let op = self.pick(ops);
        Some(with_one_transpose(self.apply(op, ty, &inputs, depth)))
    }

    /// The length of the sums in a product, which often suits the program's own matrix or long vector, and the size of `ty`.
    fn inner_size(&mut self, ty: &Type) -> (usize, usize) {
        let own = self.palette.iter().find_map(|own| match *own {
            Type::Vector(_, count @ 5..) if ty.size() == 1 => Some(count),
            Type::Matrix(_, rows, columns) if rows == ty.size() => Some(columns),
            Type::Matrix(_, rows, columns) if columns == ty.size() => Some(rows),
            _ => None,
        });
        (own.unwrap_or_else(|| 2 + self.below(3)), ty.size())
    }

    /// An operator whose one operand is an `operand`, and whose other is of a type that loses to it.
    fn mixed(&mut self, ops: &[&'static str], ty: &Type, operand: &Type, depth: usize) -> Expr {
        let weaker: &[Kind] = match operand.kind() {
            Kind::Signed(32) => &[Kind::Bool, Kind::Signed(16)],
            Kind::Unsigned(32) => &[Kind::Bool, Kind::Signed(32), Kind::Signed(32), Kind::Unsigned(16)],
            Kind::Signed(64) => &[Kind::Signed(32)],
            Kind::Unsigned(64) => &[Kind::Signed(32), UINT, Kind::Signed(64)],
            Kind::Float(64) => &[Kind::Float(32)],
            Kind::Float(32) => &[Kind::Bool, Kind::Float(16)],
            same => &[same],
        };
        let from = Type::Vector(self.pick(weaker), self.pick(&[1, operand.size()]));
        let mut args = vec![self.expression(operand, depth - 1)];
        let converted = Expr::new(operand, Form::Implicit, vec![self.expression(&from, depth - 1)]);
        args.insert(self.below(2), converted);
        Expr::new(ty, Form::Apply(self.pick(ops)), args)
    }
}

/// Lavapipe refuses a valid product of two transposes that is not square, so that becomes the transpose of a product.
fn with_one_transpose(expr: Expr) -> Expr {
    let is_transpose = |arg: &Expr| matches!(arg.form, Form::Apply("transpose"));
    match (&expr.form, &expr.ty) {
        (Form::Apply("mul"), &Type::Matrix(kind, rows, columns)) if expr.args.iter().all(is_transpose) => {
            let factors = expr.args.iter().rev().map(|arg| arg.args[0].clone()).collect();
            let product = Expr::new(&Type::Matrix(kind, columns, rows), Form::Apply("mul"), factors);
            Expr::new(&expr.ty, Form::Apply("transpose"), vec![product])
        }
        _ => expr,
    }
}
