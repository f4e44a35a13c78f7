//! Shrinks a program for as long as it still fails.

use super::program::{Action, Expr, Form, Program, Statement};

pub fn reduce(mut program: Program, fails: impl Fn(&Program) -> bool) -> Program {
    // Statements first, since each takes many expressions along.
    for is_fine in [false, true, false] {
        let mut position = 0;
        loop {
            let (mut smaller, mut cut) = (program.clone(), Cut { skipped: position, is_fine });
            if !smaller.functions.iter_mut().rev().any(|function| cut.block(&mut function.body, true)) {
                break;
            }
            if fails(&smaller) { program = smaller } else { position += 1 }
        }
    }
    program
}

/// Makes one simplification, after passing over some that it could make.
struct Cut {
    skipped: usize,
    /// Whether it replaces an expression by a constant, rather than dropping a statement.
    is_fine: bool,
}

impl Cut {
    fn is_due(&mut self) -> bool {
        self.skipped.checked_sub(1).map(|rest| self.skipped = rest).is_none()
    }

    fn block(&mut self, statements: &mut Vec<Statement>, is_body: bool) -> bool {
        for index in (0..statements.len()).rev() {
            let is_needed = match statements[index].action {
                Action::Declare(variable) => format!("{statements:?}").contains(&format!("Variable({variable})")),
                _ => is_body && index + 1 == statements.len(),
            };
            if !self.is_fine && !is_needed && self.is_due() {
                statements.remove(index);
                return true;
            }
            let statement = &mut statements[index];
            let places = match statement.action {
                Action::Assign(_) | Action::Observe => 1,
                Action::Swap => 2,
                _ => 0,
            };
            if self.is_fine && statement.exprs[places..].iter_mut().any(|expr| self.expression(expr))
                || statement.blocks.iter_mut().any(|block| self.block(block, false))
            {
                return true;
            }
        }
        false
    }

    fn expression(&mut self, expr: &mut Expr) -> bool {
        if !matches!(expr.form, Form::Literal(_)) && self.is_due() {
            (expr.form, expr.args) = (Form::Literal(vec![1; expr.ty.scalars().len()]), Vec::new());
            return true;
        }
        // The arguments of the other forms may have to be places.
        matches!(expr.form, Form::Apply(_) | Form::Cast | Form::Construct)
            && expr.args.iter_mut().any(|arg| self.expression(arg))
    }
}
