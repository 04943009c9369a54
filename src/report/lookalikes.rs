//! Strings that look the same and are not equal.

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use crate::text::{self, excerpt};
use crate::words::commas;

/// Longer strings are not compared.
const LONGEST: usize = 1000;
const TOLD: usize = 4;
/// Cyrillic and Greek letters, and the Latin ones that they are drawn like.
const TWINS: [&str; 2] =
    ["аеорсухіјѕАВЕКМНОРСТХοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "aeopcyxijsABEKMHOPCTXoABEZHIKMNOPTYX"];

#[derive(Default)]
pub struct Lookalikes {
    /// Each text, after what it looks like.
    seen: Vec<(String, Vec<u32>)>,
    pub remarks: Vec<String>,
}

impl Lookalikes {
    pub fn add(&mut self, points: impl Iterator<Item = u32>) {
        let points: Vec<u32> = points.take(LONGEST + 1).collect();
        let is_full = self.remarks.len() == TOLD || self.seen.len() == super::MAX_ROWS;
        if is_full || points.len() > LONGEST || self.seen.iter().any(|(_, it)| *it == points) {
            return;
        }
        let Some(text) = points.iter().copied().map(char::from_u32).collect::<Option<String>>()
        else {
            return;
        };
        let look = look(&text);
        let twin = self.seen.iter().find(|(known, _)| *known == look);
        self.remarks.extend(twin.map(|(_, twin)| unequal(twin, &points)));
        self.seen.push((look, points));
    }
}

fn look(text: &str) -> String {
    let is_unseen = |c: &char| {
        c.general_category() == GeneralCategory::Format || matches!(c, '\u{fe00}'..='\u{fe0f}')
    };
    let latin = |c| {
        TWINS[0].chars().zip(TWINS[1].chars()).find(|(twin, _)| *twin == c).map_or(c, |it| it.1)
    };
    text.nfkd().filter(|c| !is_unseen(c)).map(latin).collect()
}

fn unequal(a: &[u32], b: &[u32]) -> String {
    let index = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let [first, second] = [a, b].map(|text| match text.get(index) {
        Some(point) => format!("{} {}", text::code(*point), text::name(*point).unwrap_or_default()),
        None => "nothing more".into(),
    });
    let [a, b] = [a, b].map(|text| excerpt(text.iter().copied(), 20));
    format!(
        "{a} and {b} look alike, but are unequal: == is False. At index {} the first has {first}, and the second {second}.",
        commas(index)
    )
}
