//! What editors ask of analysis: what each name stands for, and which names could stand at the cursor.

mod candidates;
mod declared;
mod expected;
mod item;
pub(crate) mod manual;

pub(crate) use candidates::{Candidate, Fit};
pub(crate) use item::Item;
pub use item::{Form, ItemKind};

use super::checker::Checker;
use super::overload::Overload;
use super::scope::{Entity, Target};
use super::*;
use crate::sorting::CompactSort;
use crate::source::{Span, Symbol};
use crate::syntax::ast;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};
use std::cell::OnceCell;

/// A name in the source.
#[derive(Clone, Copy)]
pub(crate) struct Mention {
    pub name: ast::Name,
    /// The name in the first declaration of what it stands for. Built-in things have none.
    declaration: Span,
    subject: Subject,
}

/// What a name stands for. The checker knows only the first sort.
#[derive(Clone, Copy)]
enum Subject {
    Target(Target),
    /// A function template, where it is declared.
    Template(Overload),
    Semantic,
    Attribute(&'static str),
    Buffer(BufferId),
    /// A swizzle that could be written.
    Part(TypeId),
    /// Something of which only the sort is known, such as a template's parameter.
    Other(ItemKind),
}

/// What the checker notes for an editor.
pub(super) struct Index {
    mentions: Vec<Mention>,
    question: Question,
    candidates: Option<Vec<Candidate>>,
}

pub(crate) struct Question {
    /// In order. Only the bodies and templates that overlap these tokens are read.
    pub focus: Vec<Span>,
    /// The made-up name that marks the cursor for completion.
    pub cursor: Symbol,
    /// What is typed there so far.
    pub typed: String,
}

/// A translation unit that has been checked, with the checker still at hand.
pub(crate) struct Inspection<'a> {
    checker: Checker<'a>,
    manual: OnceCell<manual::Functions>,
    /// How many expressions were checked before any guess.
    sure_exprs: usize,
}

impl<'a> Inspection<'a> {
    pub fn new(
        ast: &'a Ast,
        interner: &'a mut Interner,
        options: &Options,
        sink: &'a mut Diagnostics,
        question: Question,
    ) -> Self {
        let mut checker = Checker::new(ast, interner, options.stage(), Dialect::of(options, &Default::default()), sink);
        checker.index = Some(Box::new(Index { mentions: Vec::new(), question, candidates: None }));
        checker.declarations(ast.root);
        checker.finish_instances();
        Inspection { checker, manual: OnceCell::new(), sure_exprs: usize::MAX }
    }

    /// Goes on to the templates that nothing has instantiated. What is reported from here on is no error of the source.
    pub fn read_templates(&mut self) {
        let checker = &mut self.checker;
        checker.check_templates_generically(template::StandIns::Errors);
        // `float` gives `Box<T>` its members. What it would choose among overloads, or make a swizzle, is a guess.
        let sure = checker.notes().mentions.len();
        self.sure_exprs = checker.program.exprs.len();
        checker.check_templates_generically(template::StandIns::Floats);
        let guessed = checker.notes().mentions.split_off(sure);
        let names_only = |it: &Mention| matches!(it.subject, Subject::Target(Target::Entity(_) | Target::Method(_)));
        checker.notes().mentions.extend(guessed.into_iter().filter(names_only));
    }

    pub fn program(&self) -> &Program {
        &self.checker.program
    }

    pub fn interner(&self) -> &Interner {
        self.checker.interner
    }

    pub fn diagnostics(&self) -> &Diagnostics {
        self.checker.reporter.reported()
    }

    /// The names that `is_wanted`, in the order of the source. One in a template comes once for each meaning that it has.
    pub fn mentions(&mut self, is_wanted: impl Fn(ast::Name) -> bool) -> Vec<Mention> {
        let mut mentions: Vec<_> =
            self.checker.notes().mentions.iter().copied().filter(|it| is_wanted(it.name)).collect();
        mentions.extend(declared::mentions(&mut self.checker).into_iter().filter(|it| is_wanted(it.name)));
        // A function's name is first looked up, and only then is an overload chosen.
        let is_vague = |it: &Mention| matches!(it.subject, Subject::Target(Target::Entity(Entity::Functions(_))));
        mentions.compact_sort_by_key(|it| (it.name.span, is_vague(it), it.declaration));
        mentions.dedup_by(|next, kept| {
            next.name.span == kept.name.span
                && (next.declaration == kept.declaration || is_vague(next) && !is_vague(kept))
        });
        // A call that has a type though no overload was chosen has gone to the intrinsic of that name.
        let calls = OnceCell::<FxHashSet<_>>::new();
        for mention in mentions.iter_mut().filter(|it| is_vague(it)) {
            if let Some(intrinsic @ Entity::Intrinsic(_)) = self.checker.builtin(mention.name.symbol) {
                let all = self.checker.program.exprs.iter().take(self.sure_exprs).filter(|it| !it.ty.is_error());
                if calls.get_or_init(|| all.map(|it| it.span.start()).collect()).contains(&mention.name.span.start()) {
                    (mention.declaration, mention.subject) = (Span::NONE, Subject::Target(Target::Entity(intrinsic)));
                }
            }
        }
        mentions
    }

    /// What could stand at the cursor, if the analysis got there.
    pub fn candidates(&mut self) -> Option<Vec<Candidate>> {
        self.checker.notes().candidates.take()
    }

    pub fn kind(&self, mention: &Mention) -> ItemKind {
        self.checker.program.item_kind(mention.subject)
    }

    pub fn describe(&mut self, mention: &Mention) -> Item {
        self.item(self.checker.name(mention.name.symbol).into(), mention.subject, mention.declaration)
    }

    pub fn describe_candidate(&mut self, name: String, candidate: &Candidate) -> Item {
        self.item(name, candidate.subject, candidate.declaration)
    }

    fn item(&mut self, name: String, subject: Subject, declaration: Span) -> Item {
        item::Describer { checker: &mut self.checker, manual: &self.manual }.item(name, subject, declaration)
    }

    /// The first declaration of each thing that the name may stand for. [`Span::NONE`] is that of a built-in one.
    pub fn declarations(&self, mention: &Mention) -> SmallVec<[Span; 1]> {
        let checker = &self.checker;
        match mention.subject {
            Subject::Target(Target::Entity(Entity::Functions(set))) => {
                checker.overloads[set].iter().map(|&overload| declared::first_name(checker, overload)).collect()
            }
            Subject::Target(Target::Function(function)) => {
                smallvec![declared::first_name(checker, Overload::Function(function))]
            }
            _ => smallvec![mention.declaration],
        }
    }

    /// The name in the declaration that has the body, if there is one, and else in the first.
    pub fn definition(&self, mention: &Mention) -> Span {
        let Checker { program, functions, ast, .. } = &self.checker;
        match mention.subject {
            Subject::Target(Target::Function(function)) => (functions[function].definition)
                .map_or(program[function].declared.span, |source| ast[source.function].name.name.span),
            Subject::Target(Target::Entity(Entity::Type(found)))
                if let Type::Struct(class) = program.ty(found.ty)
                    && program[class].name == mention.name.symbol =>
            {
                program[class].span.or(mention.declaration)
            }
            _ => mention.declaration,
        }
    }
}

impl Mention {
    pub fn is_semantic(&self) -> bool {
        matches!(self.subject, Subject::Semantic)
    }
}

impl Checker<'_> {
    fn notes(&mut self) -> &mut Index {
        self.index.as_mut().expect("only an inspection gets here")
    }

    #[inline]
    pub(super) fn mention(&mut self, name: ast::Name, declaration: Span, target: Target) {
        if self.index.is_some() {
            self.note_mention(name, declaration, target);
        }
    }

    #[cold]
    #[inline(never)]
    fn note_mention(&mut self, name: ast::Name, declaration: Span, target: Target) {
        let subject = match target {
            // A template's parameter, or a variable of its type. An unknown name is declared as an error where it stands.
            Target::Entity(Entity::Error) if self.scopes.in_instance() && declaration != name.span => {
                Subject::Other(ItemKind::Variable)
            }
            Target::Entity(Entity::Error) => return,
            _ => Subject::Target(target),
        };
        self.notes().mentions.push(Mention { name, declaration, subject });
    }

    /// Whether an editor has no interest in these tokens.
    #[inline]
    pub(super) fn is_out_of_focus(&self, span: Span) -> bool {
        self.index.as_ref().is_some_and(|index| {
            let focus = &index.question.focus;
            focus.get(focus.partition_point(|it| it.end() <= span.start())).is_none_or(|it| span.end() <= it.start())
        })
    }
}
