//! The map of a `bytes` object.

use super::{Element, Page, map, notes};
use crate::cpython::memory::{PyObject, Sizes};
use crate::inspect::inspection::Inspection;
use crate::output::view::View;
use crate::text::words::commas;
use crate::text::{bytes_repr, shorten};

pub fn page<'a>(inspection: &'a Inspection, bytes: &'a PyObject, view: &View) -> Page<'a> {
    let sizes = Sizes::of(bytes);
    let start = &bytes.data()[..bytes.data().len().min(40)];
    let mut page = vec![
        Element::Title(format!(
            "{} on {}",
            shorten(&bytes_repr(start), 36),
            view.name_of(&[bytes.target])
        )),
        Element::Text(
            "PyBytesObject. It holds numbers from 0 to 255, and does not record their encoding."
                .into(),
        ),
        map::memory(inspection, bytes, view),
        Element::Text(format!(
            "sys.getsizeof is {} bytes = {} header + {} data + 1 terminator.",
            commas(sizes.getsizeof()),
            sizes.header,
            commas(sizes.data)
        )),
        Element::Text(notes::allocation(bytes, &sizes)),
    ];
    if bytes.meta.is_singleton {
        page.push(Element::Text(
            "It is a singleton: CPython shares one object for b'' and for each single byte.".into(),
        ));
    }
    page.extend(map::legend(bytes, false));
    page
}
