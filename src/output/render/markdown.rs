//! A page as GitHub-flavoured Markdown.

use std::io::{self, Write};

use super::Terminal;
use super::theme::{glyph_runs, role_style};
use crate::output::report::rows::{Cells, Row};
use crate::output::report::{Element, Page, Table};

const BAR_WIDTH: usize = 24;
const PLAIN: Terminal = Terminal { columns: 80, has_colour: false };

pub fn write(out: &mut dyn Write, page: Page) -> io::Result<()> {
    let elements = page.into_iter().filter(|element| !matches!(element, Element::Hint(_)));
    for (position, element) in elements.enumerate() {
        if position > 0 {
            writeln!(out)?;
        }
        match element {
            Element::Title(text) => writeln!(out, "## {}", escape(&text))?,
            Element::Heading(text) => writeln!(out, "### {}", escape(&text))?,
            Element::Alert(text) => writeln!(out, "**{}**", escape(&text))?,
            Element::Text(text)
            | Element::Aside(text)
            | Element::Legend(text)
            | Element::Hint(text) => writeln!(out, "{}", escape(&text))?,
            Element::Steps { first, items } => {
                for (number, (title, text)) in (first..).zip(items) {
                    writeln!(
                        out,
                        "{number}. **{}**: {}",
                        escape(&title),
                        escape(&text).replace('\n', "<br>")
                    )?;
                }
            }
            Element::Code(code) => write_drawing(out, &[code])?,
            Element::Table(table) => write_table(out, &table)?,
            Element::BoxRow(box_row) => write_drawing(out, &PLAIN.box_row(&box_row))?,
            Element::Listing(lines) => write_drawing(out, &PLAIN.listing(&lines))?,
            Element::Names(cards) => write_drawing(out, &PLAIN.names(&cards))?,
            Element::ScaleDiagram(diagram) => write_drawing(out, &PLAIN.scale_diagram(&diagram))?,
            Element::NestedStructs(nestings) => {
                write_drawing(out, &Terminal { columns: 100, ..PLAIN }.nested_structs(&nestings))?
            }
            Element::Flowchart(chart) => write_drawing(out, &PLAIN.flowchart(&chart))?,
            Element::BlockGrid(grid) => write_drawing(out, &PLAIN.block_grid(&grid))?,
            Element::Map(map) => {
                write_cells(
                    out,
                    ["Offset", "Bytes", "Field", "C type", "Value"].map(String::from),
                )?;
                write_cells(out, ["--:", "---", "---", "---", "---"].map(String::from))?;
                for row in map.rows {
                    write_row(out, &row)?;
                }
            }
        }
    }
    Ok(())
}

/// Writes a code block whose fence is longer than any run of backticks inside it.
fn write_drawing(out: &mut dyn Write, lines: &[String]) -> io::Result<()> {
    let runs = lines.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len);
    let fence = "`".repeat(runs.max().unwrap_or(0).max(2) + 1);
    writeln!(out, "{fence}text\n{}\n{fence}", lines.join("\n"))
}

fn write_row(out: &mut dyn Write, row: &Row) -> io::Result<()> {
    let none = String::new;
    if let Some(heading) = &row.heading {
        write_cells(
            out,
            [none(), format!("**{}**", escape(&heading.text())), none(), none(), none()],
        )?;
    }
    let cells = match &row.cells {
        Cells::Folded => row.cells.text(),
        cells => format!("`{}`", cells.text()),
    };
    let label = format!("{}{}", if row.is_marked { "▸ " } else { "" }, escape(&row.label));
    write_cells(out, [row.shown_offset(), cells, label, escape(row.c_type), escape(&row.phrase)])
}

fn write_table(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    let for_bars = |text: &str| (!table.bars.is_empty()).then(|| text.to_string());
    let titles = table.columns.iter().map(|column| escape(column.title()));
    write_cells(out, titles.chain(for_bars("To scale")))?;
    let rules =
        table.columns.iter().map(|column| if column.is_number() { "--:" } else { "---" }.into());
    write_cells(out, rules.chain(for_bars("---")))?;
    for (position, row) in table.rows.iter().enumerate() {
        let bar = table.bars.get(position);
        let bar = bar.map(|bar| glyph_runs(bar, BAR_WIDTH).map(|(_, run)| run).collect());
        write_cells(out, row.iter().map(|cell| escape(cell)).chain(bar))?;
    }
    let legend: Vec<_> = table
        .key
        .iter()
        .map(|(role, name)| format!("{} {name}", role_style(*role).glyph))
        .collect();
    if legend.is_empty() { Ok(()) } else { writeln!(out, "\n{}", legend.join(", ")) }
}

fn write_cells(out: &mut dyn Write, cells: impl IntoIterator<Item = String>) -> io::Result<()> {
    writeln!(out, "| {} |", cells.into_iter().collect::<Vec<_>>().join(" | "))
}

/// Escapes every character that has a meaning in Markdown or HTML.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let mut is_code = false;
    for (position, c) in text.char_indices() {
        // Only a code span stops an email or web address from becoming a link, or spaces from
        // being collapsed.
        let (before, after) = (&text[..position], &text[position + c.len_utf8()..]);
        let needs_code = match c {
            '@' => true,
            '.' => before.ends_with("www"),
            ' ' => before.ends_with(' ') || after.starts_with(' '),
            _ => false,
        };
        if needs_code != std::mem::replace(&mut is_code, needs_code) {
            escaped.push('`');
        }
        match c {
            // Not every dialect lets a backslash escape these.
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '|' => escaped.push_str("&#124;"),
            ':' if text[position..].starts_with("://") => escaped.push_str("\\:"),
            '_' if before.ends_with(char::is_alphanumeric)
                && after.starts_with(char::is_alphanumeric) =>
            {
                escaped.push(c)
            }
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' | '#' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped + if is_code { "`" } else { "" }
}
