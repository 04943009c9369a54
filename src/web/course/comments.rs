//! Removes a teacher's comments from the copy of a course that students receive.

use pulldown_cmark::{Event, Parser, Tag};

/// The file with the text of each `<!-- comment -->` removed. The delimiters stay, because they end
/// a paragraph or a list. Code is unchanged, and so are the ids of the questions.
pub fn with_empty_comments(file: &str) -> String {
    let mut result = String::new();
    let mut copied = 0;
    for (event, range) in Parser::new(file).into_offset_iter() {
        if matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)) {
            result.push_str(&file[copied..range.start]);
            result.push_str(&replace_comments(&file[range.clone()], "<!-- -->"));
            copied = range.end;
        }
    }
    result + &file[copied..]
}

pub(super) fn replace_comments(mut html: &str, replacement: &str) -> String {
    let mut result = String::new();
    while let Some((before, comment)) = html.split_once("<!--")
        && let Some((_, after)) = comment.split_once("-->")
    {
        result.push_str(before);
        result.push_str(replacement);
        html = after;
    }
    result + html
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_text_of_comments_is_removed() {
        let file = |comment: &str| {
            format!(
                "{comment}\n# Title {comment}\n\n> Text {comment} `<!-- code -->`\n\n\
                 ```python\nprint('<!-- code -->')\n```\n\n<div>{comment}</div>\n"
            )
        };
        assert_eq!(with_empty_comments(&file("<!-- private é -->")), file("<!-- -->"));
        assert_eq!(with_empty_comments("<!-- one\n\ntwo -->\nText"), "<!-- -->\nText");
    }
}
