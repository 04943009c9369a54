//! The question about the structs. It has no offsets, since they would reveal the sizes.

use super::{BLANK, GivenString, add_blank_column, blank_box, blank_total, header, prompt};
use crate::cpython::layout::{Layout, Struct};
use crate::cpython::targets::Target;
use crate::output::report::Column::{Number, Prose};
use crate::output::report::rows::Role;
use crate::output::report::{Element, Page, Table, structs};
use crate::output::view::View;
use crate::text::words::and;

pub fn structs(strings: &[GivenString], targets: &[Target], view: &View) -> Page<'static> {
    let mut page = vec![Element::Title(structs::title(targets, view))];
    match targets {
        [target] => page.extend(members(target)),
        _ => {
            let labels = targets.iter().map(|target| Target::label(&[*target], targets));
            let mut table = Table::of_column(Prose("Target"), labels);
            for structure in Struct::OF_STR {
                add_blank_column(&mut table, Number(structure.name()));
            }
            page.push(Element::Table(table));
        }
    }
    let labels = and(strings.iter().map(|given| &given.label));
    page.push(prompt(&match strings {
        [] => "the sizes in bytes".into(),
        [_] => format!("the sizes in bytes, and which struct {labels} has"),
        _ => format!("the sizes in bytes, and which struct each of {labels} has"),
    }));
    page
}

/// A row of boxes for each struct: the struct that it begins with, and its own members.
fn members(target: &Target) -> Page<'static> {
    let layout = Layout::of(target);
    let mut page = Vec::new();
    let mut base = None;
    for structure in Struct::OF_STR {
        let mut boxes = header::member_sizes(layout.own_members(structure));
        if let Some(base) = base.replace(structure.name()) {
            boxes.insert(0, blank_box(Role::Object, base, BLANK));
        }
        page.push(blank_total(structure.name(), boxes));
    }
    page
}
