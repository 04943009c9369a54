//! Mistakes that are visible in the syntax tree, whatever the values are at run time.

use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{AnyNodeRef, BoolOp, CmpOp, Expr, Stmt};
use ruff_text_size::Ranged;

use super::{About, Detector, DetectorInput, Reason};
use crate::snippet::interpreter::Source;
use crate::text::{Span, printable};

pub const BARE_ALTERNATIVE: Detector = Detector {
    id: "bare-alternative",
    about: About::Equal,
    input: DetectorInput::Syntax(bare_alternative),
};

/// `if x == 'a' or 'b':`. It is ignored outside a condition, where `or` may supply a default.
fn bare_alternative(node: AnyNodeRef, source: &Source) -> Option<Reason> {
    let chain = condition(node)?.as_bool_op_expr().filter(|chain| chain.op == BoolOp::Or)?;
    let [Expr::Compare(comparison), others @ ..] = &chain.values[..] else { return None };
    let is_text =
        |it: &Expr| it.as_string_literal_expr().is_some_and(|text| !text.value.is_empty());
    if *comparison.ops != [CmpOp::Eq] || !others.iter().all(is_text) {
        return None;
    }
    let choices: Vec<String> =
        comparison.comparators.iter().chain(others).map(|it| code(it, source)).collect();
    let advice = format!("{} in ({})", code(&comparison.left, source), choices.join(", "));
    let sentences = [
        format!(
            "{} is always true, because the string after \"or\" is tested by itself, and every string except '' counts as true.",
            source.locate(span(chain))
        ),
        "To test for one of several texts, write:".into(),
    ];
    Some(Reason::new(span(chain), sentences).with_advice(advice))
}

pub const FIND_AS_CONDITION: Detector = Detector {
    id: "find-as-condition",
    about: About::Equal,
    input: DetectorInput::Syntax(find_as_condition),
};

/// `if s.find(t):`. It is ignored if the index is compared with a value.
fn find_as_condition(node: AnyNodeRef, source: &Source) -> Option<Reason> {
    let call = condition(node)?.as_call_expr()?;
    let method = call.func.as_attribute_expr().filter(|method| method.attr.as_str() == "find")?;
    let [wanted] = &call.arguments.args[..] else { return None };
    let advice = format!("{} in {}", code(wanted, source), code(&method.value, source));
    let sentences = [
        format!(
            "{} returns an index. It is -1 if the text is not found, which counts as true, and 0 if the text is at the start, which counts as false.",
            source.locate(span(call))
        ),
        "To test for a substring, write:".into(),
    ];
    Some(Reason::new(span(call), sentences).with_advice(advice))
}

pub const MISSING_COMMA: Detector = Detector {
    id: "missing-comma",
    about: About::Length,
    input: DetectorInput::Syntax(missing_comma),
};

/// `['a' 'b', 'c']`. It ignores a list of one item, and adjacent literals in their own parentheses.
fn missing_comma(node: AnyNodeRef, source: &Source) -> Option<Reason> {
    let AnyNodeRef::ExprList(list) = node else { return None };
    let literals = list.elts.iter().filter_map(Expr::as_string_literal_expr);
    let joined = literals.filter(|_| list.elts.len() > 1).find(|literal| {
        let is_parenthesized = source.text[..literal.start().to_usize()].trim_end().ends_with('(');
        literal.value.is_implicit_concatenated() && !is_parenthesized
    })?;
    let sentences = [
        format!(
            "{} is one item, because Python joins adjacent string literals.",
            source.locate(span(joined))
        ),
        "Put a comma between them to get two items.".into(),
    ];
    Some(Reason::new(span(joined), sentences))
}

pub const ESCAPE_IN_PATH: Detector = Detector {
    id: "escape-in-path",
    about: About::Length,
    input: DetectorInput::Syntax(escape_in_path),
};

/// `'C:\new'`. `'Q:\nWhat?'` starts in the same way, so it is reported only if the text also ends
/// with a file extension, has a backslash that starts no escape, or continues with a common folder
/// name.
fn escape_in_path(node: AnyNodeRef, source: &Source) -> Option<Reason> {
    const FOLDERS: [&str; 8] = ["new", "temp", "tmp", "test", "text", "backup", "files", "tools"];
    let AnyNodeRef::StringLiteral(literal) = node else { return None };
    let source_text = source
        .text
        .get(literal.content_range().to_std_range())
        .filter(|_| literal.flags.prefix().is_empty())?;
    let path =
        source_text.strip_prefix(|drive: char| drive.is_ascii_alphabetic())?.strip_prefix(":\\")?;
    let parts: Vec<&str> = path.split('\\').collect();
    let is_escape = |part: &str| part.starts_with(['a', 'b', 'f', 'n', 'r', 't', 'v']);
    let escape = parts.iter().find(|part| is_escape(part))?.get(..1)?;
    let has_extension = path.rsplit_once('.').is_some_and(|(_, end)| {
        (2..=4).contains(&end.len()) && end.chars().all(|c| c.is_ascii_lowercase())
    });
    let has_plain_part =
        parts.iter().any(|part| part.starts_with(char::is_alphabetic) && !is_escape(part));
    let is_path = has_extension || has_plain_part || FOLDERS.iter().any(|it| path.starts_with(it));
    if !is_path || parts.contains(&"") {
        return None;
    }
    let what = match escape {
        "n" => "line break",
        "t" => "tab",
        _ => "control character",
    };
    let advice = format!("r{}", printable(source.code(span(literal))));
    let sentences = [
        format!(
            "In {}, a backslash starts an escape, so \\{escape} is one {what}.",
            source.locate(span(literal))
        ),
        "To keep the backslashes, put r before the quote:".into(),
    ];
    Some(Reason::new(span(literal), sentences).with_advice(advice))
}

/// The test of an `if`, an `elif`, a `while`, a conditional expression or a comprehension.
fn condition<'a>(node: AnyNodeRef<'a>) -> Option<&'a Expr> {
    match node {
        AnyNodeRef::StmtIf(it) => Some(&it.test),
        AnyNodeRef::StmtWhile(it) => Some(&it.test),
        AnyNodeRef::ExprIf(it) => Some(&it.test),
        AnyNodeRef::ElifElseClause(it) => it.test.as_ref(),
        AnyNodeRef::Comprehension(it) => it.ifs.first(),
        _ => None,
    }
}

/// The source code of an operand, in parentheses if it may need them.
fn code(operand: &Expr, source: &Source) -> String {
    let source_text = printable(source.code(span(operand)));
    let is_atom = operand.is_literal_expr()
        || matches!(operand, Expr::Name(_) | Expr::Call(_) | Expr::Subscript(_));
    if is_atom { source_text } else { format!("({source_text})") }
}

pub fn span(node: &impl Ranged) -> Span {
    Span { start: node.start().into(), end: node.end().into() }
}

/// Visits every node in source order, each parent before its children.
pub fn each_node<'a>(body: &'a [Stmt], visit: impl FnMut(AnyNodeRef<'a>)) {
    struct Each<F>(F);

    impl<'a, F: FnMut(AnyNodeRef<'a>)> SourceOrderVisitor<'a> for Each<F> {
        fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
            (self.0)(node);
            TraversalSignal::Traverse
        }
    }

    Each(visit).visit_body(body);
}
