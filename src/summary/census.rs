//! How many strings there are of each shape. It grows with the shapes, not with the strings.

use crate::text::Class;

/// All that a string's size depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    pub length: usize,
    pub utf8_size: usize,
    pub widest: u32,
}

impl Shape {
    pub fn of(points: impl IntoIterator<Item = u32>) -> Shape {
        points.into_iter().fold(Shape::default(), |shape, point| Shape {
            length: shape.length + 1,
            // A surrogate counts as three bytes, as it does under `surrogatepass`.
            utf8_size: shape.utf8_size + char::from_u32(point).map_or(3, char::len_utf8),
            widest: shape.widest.max(point),
        })
    }

    pub fn of_str(text: &str) -> Shape {
        Shape::of(text.chars().map(u32::from))
    }
}

/// The strings whose widest character is one and the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Culprit {
    pub strings: u64,
    pub characters: u64,
    pub first_line: u64,
}

#[derive(Debug, Default)]
pub struct Census {
    pub strings: u64,
    /// For each class, the number of strings of each length.
    pub lengths: [Paged<u64>; 4],
    /// The number of non-ASCII strings of each size in UTF-8.
    pub utf8_sizes: Paged<u64>,
    /// By code point, without ASCII strings and singletons.
    pub culprits: Paged<Culprit>,
}

impl Census {
    pub fn add(&mut self, shape: Shape) {
        self.strings += 1;
        match Class::of(shape.widest) {
            Class::Ascii => *self.lengths[Class::Ascii as usize].at(shape.length) += 1,
            _ => self.add_wide(shape, 1, self.strings),
        }
    }

    /// Files `count` non-ASCII strings of one shape. It leaves `strings` to the caller.
    pub fn add_wide(&mut self, shape: Shape, count: u64, first_line: u64) {
        let class = Class::of(shape.widest);
        *self.lengths[class as usize].at(shape.length) += count;
        *self.utf8_sizes.at(shape.utf8_size) += count;
        if !is_singleton(class, shape.length) {
            let these =
                Culprit { strings: count, characters: count * shape.length as u64, first_line };
            self.culprits.at(shape.widest as usize).absorb(these);
        }
    }

    /// Adds the census of the lines that follow these.
    pub fn absorb(&mut self, later: &Census) {
        let mine = self.lengths.iter_mut().chain([&mut self.utf8_sizes]);
        for (counts, theirs) in mine.zip(later.lengths.iter().chain([&later.utf8_sizes])) {
            theirs.iter().for_each(|(index, count)| *counts.at(index) += count);
        }
        for (point, culprit) in later.culprits.iter() {
            let first_line = self.strings + culprit.first_line;
            self.culprits.at(point).absorb(Culprit { first_line, ..culprit });
        }
        self.strings += later.strings;
    }

    /// `(class, length, count)` for every shape that occurs.
    pub fn shapes(&self) -> impl Iterator<Item = (Class, usize, u64)> {
        Class::ALL.into_iter().flat_map(|class| {
            self.lengths[class as usize].iter().map(move |(length, count)| (class, length, count))
        })
    }
}

impl Culprit {
    fn absorb(&mut self, more: Culprit) {
        if self.strings == 0 || more.first_line < self.first_line {
            self.first_line = more.first_line;
        }
        self.strings += more.strings;
        self.characters += more.characters;
    }
}

pub fn is_singleton(class: Class, length: usize) -> bool {
    length <= 1 && class <= Class::Latin1
}

const PAGE: usize = 256;

/// An array that is mostly empty: as quick as a `Vec`, with memory only for the pages in use.
#[derive(Debug, Default)]
pub struct Paged<T>(Vec<Option<Box<[T; PAGE]>>>);

impl<T: Copy + Default + PartialEq> Paged<T> {
    pub fn at(&mut self, index: usize) -> &mut T {
        if self.0.len() <= index / PAGE {
            self.0.resize(index / PAGE + 1, None);
        }
        let page = self.0[index / PAGE].get_or_insert_with(|| Box::new([T::default(); PAGE]));
        &mut page[index % PAGE]
    }

    /// The entries that aren't empty, with their indices.
    pub fn iter(&self) -> impl Iterator<Item = (usize, T)> {
        let pages =
            self.0.iter().enumerate().filter_map(|(number, page)| Some((number, page.as_ref()?)));
        let entries = pages.flat_map(|(number, page)| (number * PAGE..).zip(**page));
        entries.filter(|(_, entry)| *entry != T::default())
    }
}
