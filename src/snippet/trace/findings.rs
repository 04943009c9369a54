//! The things in a run that may surprise a beginner. The `Vm` calls these as it goes, and none of
//! them changes what the program does.

use std::mem::discriminant;

use super::{Cause, CodecFailure, Event, Identity, MAX_SCENES, Pitfall};
use crate::layout::{Field, Struct};
use crate::memory::{Address, Sizes};
use crate::snippet::syntax::{Expression, ExpressionKind, Name, Scope, Variable};
use crate::snippet::value::{Reference, Value, ViewOf, Way};
use crate::snippet::vm::Vm;
use crate::text::mojibake::Mojibake;
use crate::text::{Class, Span, clusters, graphemes, look_alike};

/// A place in a loop is searched for a surprise only so often, and gives only so many reasons.
const MAX_LOOKS: u32 = 64;
const MAX_REASONS_AT_ONE_PLACE: usize = 4;
const MAX_REASONS: usize = 1000;
/// Longer texts are not searched.
const LONGEST_SEARCHED: usize = 1000;
/// How far the character that sets a width is looked for.
const FAR: usize = 2_000_000;
/// How much of a text is kept to name it by.
const KEPT: usize = 40;

#[derive(Clone, Debug)]
pub struct Reason {
    pub span: Span,
    pub finding: Finding,
}

#[derive(Clone, Debug)]
pub enum Finding {
    Identity {
        identity: Identity,
        is_negated: bool,
    },
    /// Two ids that are printed one after the other.
    Ids {
        earlier: Span,
        identity: Identity,
    },
    /// `id(s)` is printed again, after `s` got the string that was `made_by` some code.
    IdOfAnotherString {
        earlier: Span,
        made_by: Span,
        may_be_reused: bool,
    },
    SharedContainerChanged {
        type_name: String,
        names: [String; 2],
    },
    LookAlikes {
        left: Vec<u32>,
        right: Vec<u32>,
    },
    /// A str was compared with a bytes.
    TextIsNotBytes,
    /// Several code points that are drawn as one character.
    Cluster {
        length: usize,
        cluster: Vec<u32>,
    },
    /// An index, a slice or a reversal took such a character apart.
    ClusterCut {
        cluster: Vec<u32>,
    },
    /// A loop, or a function such as `list`, went through such a character piece by piece.
    ClusterIterated {
        cluster: Vec<u32>,
    },
    /// A code point that takes no room on the screen.
    Invisible {
        length: usize,
        point: u32,
    },
    /// A character that became several bytes, or a byte order mark if there is no `point`.
    ByteLength {
        length: usize,
        codec: &'static str,
        point: Option<u32>,
        size: usize,
    },
    Size(Box<SizeFacts>),
    /// A function gave its parameter a new string.
    ParameterRebound {
        function: String,
        parameter: String,
        original: Vec<u32>,
    },
    /// `+=` gave one name a new string, while another name keeps the old one.
    OtherNameKept {
        name: String,
        other: String,
        original: Vec<u32>,
    },
    /// A method's new string was not kept.
    Dropped {
        variable: String,
    },
    /// `'age ' + 7`.
    AddedNonText,
    ItemAssignment {
        is_bytes: bool,
    },
    Pitfall(Pitfall),
    Codec(Box<CodecFailure>),
    Mojibake {
        seen: Vec<u32>,
        mojibake: Mojibake,
    },
}

#[derive(Clone, Debug)]
pub struct SizeFacts {
    pub start: Vec<u32>,
    pub is_bytes: bool,
    pub length: usize,
    pub class: Class,
    /// The first character that forces the class.
    pub decided_by: Option<u32>,
    pub sizes: Sizes,
    /// The header that an ASCII string has.
    pub ascii_header: u64,
}

/// A function's first call, and the strings that its caller holds too.
pub struct WatchedCall {
    function: String,
    arguments: Vec<WatchedArgument>,
    is_result_used: bool,
}

struct WatchedArgument {
    slot: usize,
    address: Address,
    start: Vec<u32>,
}

impl Vm<'_> {
    pub(super) fn find(&mut self, finding: Finding) {
        let here = self.trace.reasons.iter().filter(|reason| reason.span == self.span);
        let is_told = here.clone().any(|reason| reason.finding.says_the_same_as(&finding));
        if !is_told
            && here.count() < MAX_REASONS_AT_ONE_PLACE
            && self.trace.reasons.len() < MAX_REASONS
        {
            self.trace.reasons.push(Reason { span: self.span, finding });
        }
    }

    pub(super) fn may_look(&mut self) -> bool {
        self.count_look() <= MAX_LOOKS
    }

    pub(super) fn is_first_look(&mut self) -> bool {
        self.count_look() == 1
    }

    fn count_look(&mut self) -> u32 {
        let looks = self.trace.looks.entry(self.span).or_default();
        *looks = looks.saturating_add(1);
        *looks
    }

    /// The text of a str that has more than ASCII, if it is short enough to be searched.
    pub(super) fn unusual_text(&mut self, s: &Reference) -> Option<Vec<u32>> {
        let is_unusual = s.length() <= LONGEST_SEARCHED && s.object.get().class() != Class::Ascii;
        (is_unusual && self.may_look()).then(|| s.object.get().code_points())
    }

    pub fn observe_identity(&mut self, identity: Identity, is_negated: bool) -> Option<bool> {
        let is_same = identity.is_same;
        if self.may_look() {
            self.find(Finding::Identity { identity, is_negated });
        }
        is_same
    }

    pub fn observe_containers(&mut self, is_same: bool, is_negated: bool) -> bool {
        let cause = if is_same { Cause::OneContainer } else { Cause::TwoContainers };
        self.observe_identity(Identity::because(Some(is_same), cause), is_negated);
        is_same
    }

    pub fn observe_unequal(&mut self, left: &Value, right: &Value) {
        match (left, right) {
            (Value::Str(a), Value::Str(b)) if self.are_look_alikes(a, b) => {
                let (left, right) = (a.object.get().code_points(), b.object.get().code_points());
                self.find(Finding::LookAlikes { left, right });
            }
            (Value::Str(_), Value::Bytes(_)) | (Value::Bytes(_), Value::Str(_))
                if self.may_look() =>
            {
                self.find(Finding::TextIsNotBytes);
            }
            _ => self.observe_near_miss(left, right),
        }
    }

    fn are_look_alikes(&mut self, a: &Reference, b: &Reference) -> bool {
        a.length().max(b.length()) <= LONGEST_SEARCHED
            && (self.unusual_text(a).is_some() || self.unusual_text(b).is_some())
            && look_alike(&a.object.get().code_points(), &b.object.get().code_points())
    }

    /// A search of a container has not found `wanted`, though something much like it may be there.
    pub fn observe_miss(&mut self, wanted: &Value, container: &Value) {
        if !self.may_look() {
            return;
        }
        let most = MAX_LOOKS as usize;
        let candidates: Vec<Value> = match container {
            Value::List(items) | Value::Tuple(items) => {
                items.get().iter().take(most).cloned().collect()
            }
            Value::Dict(table) | Value::Set(table) | Value::View(table, ViewOf::Keys) => {
                table.get().values().take(most).map(|entry| entry.key.clone()).collect()
            }
            _ => return,
        };
        for candidate in &candidates {
            self.observe_unequal(wanted, candidate);
        }
    }

    pub fn observe_length(&mut self, value: &Value) {
        match value {
            Value::Str(s) => {
                let Some(text) = self.unusual_text(s) else { return };
                let is_invisible = |point: &&u32| crate::text::is_invisible(**point);
                if let Some(&cluster) = clusters(&text).first() {
                    self.find(Finding::Cluster { length: text.len(), cluster: cluster.into() });
                } else if let Some(&point) = text.iter().find(is_invisible) {
                    self.find(Finding::Invisible { length: text.len(), point });
                }
            }
            Value::Bytes(bytes) => {
                let Some(encoding) = bytes.object.get().meta.encoding.clone() else { return };
                let mut characters = encoding.characters.iter();
                let surprise = characters.clone().find(|it| it.point.is_none());
                let surprise = surprise.or_else(|| characters.find(|it| it.size > 1));
                if let Some(character) = surprise
                    && self.may_look()
                {
                    let (length, codec) = (bytes.length(), encoding.codec);
                    self.find(Finding::ByteLength {
                        length,
                        codec,
                        point: character.point,
                        size: character.size,
                    });
                }
            }
            _ => {}
        }
    }

    /// The code points of `s` at these indices are taken, in this order.
    pub fn observe_pieces(&mut self, s: &Reference, indices: impl Iterator<Item = usize>) {
        let Some(text) = self.unusual_text(s) else { return };
        let indices: Vec<usize> = indices.collect();
        let mut start = 0;
        for size in graphemes(&text) {
            let cluster = start..start + size;
            start += size;
            if size == 1 || text[cluster.clone()] == ['\r', '\n'].map(u32::from) {
                continue;
            }
            let is_touched = indices.iter().any(|index| cluster.contains(index));
            let is_whole = indices.windows(size).any(|run| run.iter().copied().eq(cluster.clone()));
            if is_touched && !is_whole {
                return self.find(Finding::ClusterCut { cluster: text[cluster].into() });
            }
        }
    }

    pub fn observe_iteration(&mut self, iterable: &Value) {
        if let Value::Str(s) = iterable
            && let Some(text) = self.unusual_text(s)
            && let Some(&cluster) = clusters(&text).first()
        {
            self.find(Finding::ClusterIterated { cluster: cluster.into() });
        }
    }

    pub fn observe_size(&mut self, s: &Reference) {
        if !self.may_look() {
            return;
        }
        let object = s.object.get();
        let class = object.class();
        let decided_by =
            if object.is_bytes() { None } else { class.first_among(object.points().take(FAR)) };
        self.find(Finding::Size(Box::new(SizeFacts {
            start: start_of(s),
            is_bytes: object.is_bytes(),
            length: object.length(),
            class,
            decided_by: decided_by.map(|(_, point)| point),
            sizes: Sizes::of(&object),
            ascii_header: object.layout.size_of(Struct::Ascii) as u64,
        })));
    }

    /// A string that is printed, decoded or left under a name may be mojibake.
    pub fn observe_shown(&mut self, value: &Value) {
        let Value::Str(s) = value else { return };
        let Some(seen) = self.unusual_text(s) else { return };
        let is_told = |reason: &Reason| matches!(&reason.finding, Finding::Mojibake { seen: told, .. } if *told == seen);
        if !self.trace.reasons.iter().any(is_told)
            && let Some(mojibake) = Mojibake::find(seen.iter().copied())
        {
            self.find(Finding::Mojibake { seen, mojibake });
        }
    }

    pub fn observe_codec_failure(&mut self, failure: CodecFailure) {
        self.find(Finding::Codec(Box::new(failure)));
    }

    pub fn observe_failed_addition(&mut self, left: &Value, right: &Value) {
        if let (Value::Str(_), Value::Int(_) | Value::Float(_))
        | (Value::Int(_) | Value::Float(_), Value::Str(_)) = (left, right)
        {
            self.find(Finding::AddedNonText);
        }
    }

    pub fn observe_item_assignment(&mut self, container: &Value) {
        if container.as_reference().is_some() {
            self.find(Finding::ItemAssignment { is_bytes: matches!(container, Value::Bytes(_)) });
        }
    }

    /// `s.upper()` on a line of its own, where a beginner expects `s` to change.
    pub fn observe_dropped(&mut self, expression: &Expression, value: &Value) {
        if let (ExpressionKind::Call { function, .. }, Value::Str(result)) =
            (&expression.kind, value)
            && let ExpressionKind::Attribute { object, name } = &function.kind
            && let ExpressionKind::Variable(variable) = &object.kind
            && let Some(Value::Str(s)) = self.peek(variable)
            && !matches!(&**name, "join" | "format")
            && self.may_look()
            && !s.object.get().has_text_of(&result.object.get())
            && self.is_mentioned_later(variable, expression.span)
        {
            self.find(Finding::Dropped { variable: variable.name.to_string() });
        }
    }

    /// At the prompt, a program that only tries out methods is not surprised by anything.
    fn is_mentioned_later(&self, variable: &Variable, span: Span) -> bool {
        let later = &self.snippet.source.text[span.end as usize..];
        let mut words = later.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.'));
        words.any(|word| word == &*variable.name)
    }

    /// `variable` is about to get a new string in place of `old`.
    pub fn observe_rebinding(&mut self, variable: &Variable, old: &Reference) {
        let holds_old = |value: &Option<Value>| matches!(value, Some(Value::Str(s)) if std::rc::Rc::ptr_eq(&s.route, &old.route));
        let other: Option<&Name> = match self.frames.last() {
            Some(frame) => frame
                .variables()
                .find(|(name, cell)| **name != variable.name && holds_old(&cell.borrow()))
                .map(|(name, _)| name),
            None => self
                .globals
                .iter()
                .find(|(name, global)| **name != variable.name && holds_old(&global.value))
                .map(|(name, _)| name),
        };
        if let Some(other) = other
            && old.length() > 0
        {
            let (name, other) = (variable.name.to_string(), other.to_string());
            self.find(Finding::OtherNameKept { name, other, original: start_of(old) });
        }
    }

    pub fn observe_call(&mut self, scope: &Scope, arguments: &[Value]) -> Option<WatchedCall> {
        let pictured = &mut self.trace.pictured_functions;
        if pictured.len() == MAX_SCENES || pictured.contains(&scope.name) {
            return None;
        }
        pictured.insert(scope.name.clone());
        let mut watched = Vec::new();
        for (slot, argument) in arguments.iter().enumerate() {
            if let Value::Str(s) = argument
                && self.has_a_name(s)
            {
                watched.push(WatchedArgument {
                    slot,
                    address: s.provenance().address,
                    start: start_of(s),
                });
            }
        }
        Some(WatchedCall {
            function: scope.name.clone(),
            arguments: watched,
            is_result_used: self.trace.bare_expression != self.span,
        })
    }

    /// Whether the calling code has this object under a name.
    fn has_a_name(&self, s: &Reference) -> bool {
        let holds = |value: &Option<Value>| matches!(value, Some(Value::Str(held)) if held.is(s));
        let mut cells = self.frames.last().into_iter().flat_map(|frame| &frame.cells);
        cells.any(|cell| holds(&cell.borrow()))
            || self.globals.values().any(|global| holds(&global.value))
    }

    /// The call's frame is still there. There is no `result` if it ended without a `return`.
    pub fn observe_return(&mut self, call: WatchedCall, result: Option<&Value>) {
        let frame = self.frame().clone();
        for argument in call.arguments {
            let now = frame.cells[argument.slot].borrow();
            if matches!(&*now, Some(Value::Str(s)) if s.provenance().address != argument.address) {
                let (function, parameter) =
                    (call.function.clone(), frame.scope.locals[argument.slot].name.to_string());
                self.find(Finding::ParameterRebound {
                    function,
                    parameter,
                    original: argument.start,
                });
            }
        }
        let has_a_string =
            frame.variables().any(|(_, cell)| matches!(*cell.borrow(), Some(Value::Str(_))));
        if result.is_none() && has_a_string && call.is_result_used {
            self.observe_pitfall(Pitfall::NoReturn { function: call.function.clone() });
        }
        let scene = self.scene(Some(result.unwrap_or(&Value::None)));
        self.trace.end_step(self.span, Some(call.function), self.output.lines.len(), scene);
    }

    pub fn observe_constant(&mut self, value: &Value) {
        if !self.trace.is_recording() {
            return;
        }
        match value {
            Value::Tuple(items) => {
                items.get().iter().take(MAX_SCENES).for_each(|item| self.observe_constant(item))
            }
            Value::Str(s) | Value::Bytes(s) => {
                let (object, provenance) = (s.object.get(), s.provenance());
                let event = if object.meta.is_singleton {
                    Event::Singleton { is_bytes: object.is_bytes() }
                } else if object.is_bytes() {
                    Event::BytesConstant
                } else {
                    Event::Constant {
                        is_folded: matches!(s.route.way, Way::Constant { is_folded: true, .. }),
                        is_merged: provenance.span != s.route.span,
                        is_interned: object.is_set(Field::Interned)
                            && provenance.interned_by.is_none()
                            || provenance.stands_in_for.is_some(),
                    }
                };
                self.trace.record(s.route.span, event);
            }
            _ => {}
        }
    }
}

impl Finding {
    /// Whether a reader who has been told this learns nothing from `other`, at the same place.
    fn says_the_same_as(&self, other: &Finding) -> bool {
        match (self, other) {
            (Finding::Identity { identity: a, .. }, Finding::Identity { identity: b, .. })
            | (Finding::Ids { identity: a, .. }, Finding::Ids { identity: b, .. }) => {
                a.is_same == b.is_same
            }
            (Finding::Size(a), Finding::Size(b)) => {
                a.class == b.class && a.sizes.utf8 == b.sizes.utf8
            }
            _ => discriminant(self) == discriminant(other),
        }
    }
}

fn start_of(s: &Reference) -> Vec<u32> {
    s.object.get().points().take(KEPT).collect()
}
