//! The number of strings of each shape. Its size depends on the number of shapes, not of strings.

use hashbrown::HashMap;

use crate::text::Class;

/// The properties of a string that determine its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    pub length: u64,
    pub utf8_size: u64,
    pub widest: u32,
}

impl Shape {
    pub fn of(points: impl IntoIterator<Item = u32>) -> Shape {
        points.into_iter().fold(Shape::default(), |shape, point| {
            // A surrogate counts as three bytes, as it does under `surrogatepass`.
            let utf8_size = char::from_u32(point).map_or(3, char::len_utf8) as u64;
            shape.followed_by(Shape { length: 1, utf8_size, widest: point })
        })
    }

    pub fn of_str(text: &str) -> Shape {
        Shape::of(text.chars().map(u32::from))
    }

    pub fn followed_by(self, more: Shape) -> Shape {
        Shape {
            length: self.length + more.length,
            utf8_size: self.utf8_size + more.utf8_size,
            widest: self.widest.max(more.widest),
        }
    }

    pub fn class(self) -> Class {
        Class::of(self.widest)
    }

    pub fn is_singleton(self) -> bool {
        self.length <= 1 && self.class() <= Class::Latin1
    }
}

/// Totals for the strings that have the same widest character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WidestCharacter {
    pub strings: u64,
    pub characters: u64,
    pub first_line: u64,
}

/// ASCII strings shorter than this, which most strings are, are counted in a plain array.
const MAX_ARRAY_LENGTH: u64 = 1 << 16;

#[derive(Debug, Default)]
pub struct ShapeHistogram {
    pub strings: u64,
    short_ascii: Vec<u64>,
    /// By class, length and size in UTF-8.
    others: HashMap<(Class, u64, u64), u64>,
    /// By code point, without ASCII strings and singletons.
    pub widest_characters: HashMap<u32, WidestCharacter>,
}

impl ShapeHistogram {
    pub fn add(&mut self, shape: Shape) {
        self.strings += 1;
        self.add_many(shape, 1, self.strings);
    }

    /// Adds `count` strings of one shape. The caller must update `strings`.
    pub fn add_many(&mut self, shape: Shape, count: u64, first_line: u64) {
        *self.count_of(shape) += count;
        if shape.class() != Class::Ascii && !shape.is_singleton() {
            let these =
                WidestCharacter { strings: count, characters: count * shape.length, first_line };
            self.widest_characters.entry(shape.widest).or_default().merge(these);
        }
    }

    /// The counter for ASCII strings of this length.
    pub fn ascii(&mut self, length: usize) -> &mut u64 {
        if self.short_ascii.len() <= length {
            self.short_ascii.resize(length + 1, 0);
        }
        &mut self.short_ascii[length]
    }

    /// Adds the histogram of the lines that follow the lines of this one.
    pub fn merge(&mut self, later: &ShapeHistogram) {
        later.shapes().for_each(|(shape, count)| *self.count_of(shape) += count);
        for (point, totals) in &later.widest_characters {
            let first_line = self.strings + totals.first_line;
            self.widest_characters
                .entry(*point)
                .or_default()
                .merge(WidestCharacter { first_line, ..*totals });
        }
        self.strings += later.strings;
    }

    /// Every shape that occurs, with its count. The real `widest` is not stored, so it is replaced
    /// by the maximum code point of the shape's class.
    pub fn shapes(&self) -> impl Iterator<Item = (Shape, u64)> {
        let ascii = (0..)
            .zip(&self.short_ascii)
            .map(|(length, count)| ((Class::Ascii, length, length), *count));
        let all = ascii.chain(self.others.iter().map(|(key, count)| (*key, *count)));
        all.filter(|(_, count)| *count > 0).map(|((class, length, utf8_size), count)| {
            (Shape { length, utf8_size, widest: class.maxchar() }, count)
        })
    }

    fn count_of(&mut self, shape: Shape) -> &mut u64 {
        match (shape.class(), shape.length) {
            (Class::Ascii, length @ ..MAX_ARRAY_LENGTH) => self.ascii(length as usize),
            (class, length) => self.others.entry((class, length, shape.utf8_size)).or_default(),
        }
    }
}

impl WidestCharacter {
    fn merge(&mut self, more: WidestCharacter) {
        if self.strings == 0 || more.first_line < self.first_line {
            self.first_line = more.first_line;
        }
        self.strings += more.strings;
        self.characters += more.characters;
    }
}
