//! Splits a cell that was copied from a notebook, where nothing separates the code from its output.

use ruff_python_ast::Stmt;
use ruff_python_parser::{Mode, ParseOptions, parse_unchecked};
use ruff_text_size::Ranged;

use super::{after_numbered, starts_traceback};

/// How many of the lines under `In [1]:` are code. If the cell prints, the code ends with the
/// last statement that has an effect, or with the value that an `Out[1]:` shows.
pub fn lines_of_code(lines: &[&str]) -> usize {
    let is_value = |line: &&str| after_numbered(line, "Out").is_some();
    let has_value = lines.iter().any(is_value);
    let count = lines.iter().take_while(|it| !is_value(it) && !starts_traceback(it)).count();
    let cell = lines[..count].join("\n");
    let Some(last_print) = cell.rfind("print(").or(cell.rfind("%timeit")) else { return count };

    let parsed = parse_unchecked(&cell, ParseOptions::from(Mode::Ipython));
    let line_at = |offset: usize| cell[..offset].matches('\n').count();
    let errors = parsed.errors().iter().map(|error| error.location.start().to_usize());
    let first_invalid_line = errors.min().map_or(count, line_at);
    if first_invalid_line <= line_at(last_print) {
        // The code itself has a syntax error, so it printed nothing.
        return count;
    }
    let body = parsed.syntax().as_module().map_or(&[][..], |module| &module.body);
    let last_line = |statement: &Stmt| line_at(statement.end().to_usize());
    let valid = &body[..body.partition_point(|it| last_line(it) < first_invalid_line)];
    let is_later = |statement: &Stmt| statement.start().to_usize() > last_print;
    let code = valid.iter().take_while(|it| !is_later(it) || has_effect(it, &cell)).count();
    let shows_a_call = valid[..code].last().is_some_and(|it| is_later(it) && it.is_expr_stmt());
    let code = if has_value && !shows_a_call { valid.len().min(code + 1) } else { code };
    valid[..code].last().map_or(count, |last| last_line(last) + 1)
}

/// Output such as `True`, `[1, 2]` or `size: 5` is valid Python, but has no call or assignment.
fn has_effect(statement: &Stmt, cell: &str) -> bool {
    match statement {
        Stmt::Expr(bare) => {
            let code = &cell[bare.range()];
            code.match_indices('(').any(|(at, _)| code[..at].ends_with(char::is_alphanumeric))
        }
        Stmt::AnnAssign(assign) => assign.value.is_some(),
        _ => true,
    }
}
