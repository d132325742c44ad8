//! The condition of an `#if`.

use warpscope_model::{Diagnostic, Scalar, Span};

use super::ast::{Expr, ExprKind};
use super::lexer::{Kind, Token};
use super::macros::Expander;
use super::{Names, Parser};
use crate::arithmetic::{self, Operator};

pub fn holds<'a>(expander: &mut Expander<'a>, mut rest: &[Token<'a>], span: Span) -> Result<bool, Diagnostic> {
    let truth = |value, span| Token::new(Kind::Number, if value { "1" } else { "0" }, span);
    let mut tokens = Vec::new();
    while let [first, after @ ..] = rest {
        let length = match (first.text, after) {
            ("defined" | "__has_include" | "__has_attribute" | "__has_builtin", [open, name, ..])
                if open.text == "(" =>
            {
                tokens.push(truth(expander.macros.contains_key(name.text), first.span));
                after.iter().position(|token| token.text == ")").map_or(after.len(), |close| close + 1)
            }
            ("defined", [name, ..]) => {
                tokens.push(truth(expander.macros.contains_key(name.text), first.span));
                1
            }
            _ => {
                tokens.push(*first);
                0
            }
        };
        rest = &after[length..];
    }
    let is_name = |token: &Token| matches!(token.kind, Kind::Word | Kind::Inert);
    let expanded = expander.expand(&tokens)?.into_iter();
    let numbers = expanded.map(|token| if is_name(&token) { truth(token.text == "true", token.span) } else { token });
    let tokens = expander.arena.alloc_slice_fill_iter(numbers);
    let expression = Parser::new(expander.arena, tokens, &mut Names::default()).whole_expression().ok();
    let value = expression.and_then(value).map(|(_, bits)| bits != 0);
    value.ok_or_else(|| Diagnostic::error("this condition is not a whole-number expression").at(span))
}

fn value(expression: &Expr) -> Option<(Scalar, u64)> {
    let test = |operand| Some(value(operand)?.1 != 0);
    Some(match expression.kind {
        ExprKind::Literal(Scalar::U32 | Scalar::U64, bits) => (Scalar::U64, bits),
        ExprKind::Literal(scalar, bits) if !scalar.is_float() => (Scalar::I64, bits),
        ExprKind::Unary("+", operand) => value(operand)?,
        ExprKind::Unary("-", operand) => value(operand).map(|(scalar, bits)| (scalar, bits.wrapping_neg()))?,
        ExprKind::Unary("~", operand) => value(operand).map(|(scalar, bits)| (scalar, !bits))?,
        ExprKind::Unary("!", operand) => (Scalar::I64, (!test(operand)?).into()),
        ExprKind::Binary("&&", left, right) => (Scalar::I64, (test(left)? && test(right)?).into()),
        ExprKind::Binary("||", left, right) => (Scalar::I64, (test(left)? || test(right)?).into()),
        ExprKind::Conditional(condition, yes, no) => value(if test(condition)? { yes } else { no })?,
        ExprKind::Binary(text, left, right) => {
            let (operator, left, right) = (Operator::from_text(text)?, value(left)?, value(right)?);
            let scalar = arithmetic::common(left.0, right.0);
            let result = if operator.is_comparison() { Scalar::I64 } else { scalar };
            (result, arithmetic::apply(operator, scalar, left.1, right.1)?)
        }
        _ => return None,
    })
}
