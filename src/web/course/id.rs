//! The id of a question, the key under which the student's progress is stored.
//!
//! An id is a hash of what determines the answer: the code and some of the settings. So it stays
//! the same when the text is reworded, the picture changes, or the question moves. Browsers store
//! ids, so the input of the hash must never change.

use std::collections::HashMap;

use super::{Ask, Course, Question};
use crate::cpython::Origin;
use crate::snippet::interpreter::Mode;

impl Course {
    /// Questions with the same code and settings are numbered in the order of the file.
    pub(super) fn assign_ids(&mut self) {
        let mut occurrences: HashMap<String, usize> = HashMap::new();
        for question in self.lessons.iter_mut().flat_map(|lesson| &mut lesson.questions) {
            let content = hash(&question.what_determines_the_answer());
            let occurrence = occurrences.entry(content.clone()).or_default();
            *occurrence += 1;
            question.id = format!("{content}-{occurrence}");
        }
    }
}

impl Question {
    fn what_determines_the_answer(&self) -> String {
        let settings = &self.settings;
        let mut words = vec![format!("as={}", settings.mode.unwrap_or(Mode::Script).name())];
        if let Some(release) = settings.python {
            words.push(format!("python={release}"));
        }
        // For any other question, these settings only affect the picture.
        if settings.ask == Ask::Size {
            words.extend(settings.shown_names.first().map(|name| format!("size={name}")));
            words.extend(settings.steps.iter().map(|step| format!("then={step}")));
            if settings.origin != Origin::Runtime {
                words.push(format!("origin={}", settings.origin.name()));
            }
        }
        format!("{}\n{}", words.join(" "), self.code.original())
    }

    /// The id that pystr-inspect 0.2.0 and earlier stored: a hash of the wording and the code.
    pub(super) fn wording_id(&self) -> String {
        hash(&format!("{}\n{}", self.wording.markdown, self.code.original()))
    }
}

fn hash(text: &str) -> String {
    format!("{:x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(questions: &[(&str, &str)]) -> Vec<String> {
        let mut file = String::from("# Title\n## Lesson\n");
        for (wording, settings) in questions {
            file += &format!("### {wording}\n```python {settings}\na = b = 'é'\nprint(a)\n```\n");
        }
        let course = Course::parse(&file);
        assert_eq!(course.mistakes, []);
        course.questions().map(|question| question.id.clone()).collect()
    }

    #[test]
    fn each_setting_that_affects_the_answer_changes_the_id() {
        let settings = [
            "",
            "as=repl",
            "as=function",
            "python=3.11",
            "python=3.12",
            "ask=size show=a",
            "ask=size show=b",
            "ask=size show=a then=utf8",
            "ask=size show=a origin=subclass",
        ];
        let mut all = settings.map(|settings| ids(&[("Question", settings)])).to_vec();
        all.sort();
        all.dedup();
        assert_eq!(all.len(), settings.len());
    }

    #[test]
    fn the_wording_and_the_picture_do_not_change_the_id() {
        let edited = ("Reworded", "as=script show=a view=map origin=decoded then=hash marked=no");
        assert_eq!(ids(&[("Question", "")]), ids(&[edited]));
    }

    #[test]
    fn a_repeated_question_has_its_own_id() {
        let both = ids(&[("Question", ""), ("Question", "")]);
        assert_ne!(both[0], both[1]);
    }
}
