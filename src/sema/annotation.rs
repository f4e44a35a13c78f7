//! Checks what follows a declarator's `:`, so that none of it is dropped in silence.

use smallvec::SmallVec;

use super::checker::Checker;
use super::critic::Critic;
use super::describe::most_similar;
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::ast::{self, AnnotationKind};

/// What annotations stand on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bearer {
    /// A global of this type that the application sets.
    Uniform(TypeId),
    /// A `cbuffer` or a `tbuffer`.
    Buffer {
        is_texture_buffer: bool,
    },
    Field,
    Other,
}

/// The first part of a profile in `register(ps_5_0, t0)`.
const PROFILES: [&str; 9] = ["vs", "ps", "cs", "gs", "hs", "ds", "ms", "as", "lib"];

impl Checker<'_> {
    #[inline]
    pub(super) fn annotations(&mut self, written: ast::List<ast::Annotation>, bearer: Bearer) -> List<Annotation> {
        if written.is_empty() { List::default() } else { self.check_annotations(&self.ast[written], bearer) }
    }

    fn check_annotations(&mut self, written: &[ast::Annotation], bearer: Bearer) -> List<Annotation> {
        let mut checked = SmallVec::<[Annotation; 2]>::new();
        for (index, &ast::Annotation { kind, span }) in written.iter().enumerate() {
            if let Some(earlier) = written[..index].iter().find(|earlier| contradicts(earlier.kind, kind)) {
                let error = Diagnostic::error(Code::InvalidAnnotation, span, "this contradicts an earlier annotation");
                self.report(error.label(earlier.span, "this one"));
                break;
            }
            match kind {
                AnnotationKind::Semantic(name) => {
                    let text = self.name(name.symbol);
                    let is_register =
                        text.strip_prefix(['b', 's', 't', 'u']).is_some_and(|it| it.parse::<u32>().is_ok());
                    if is_register && matches!(bearer, Bearer::Uniform(_) | Bearer::Buffer { .. }) {
                        let warning = Diagnostic::warning(Code::IgnoredAttribute, span, "this semantic binds nothing");
                        self.report(warning.help(format!("did you mean `register({text})`?")).wrap(
                            span,
                            "register(",
                            ")",
                        ));
                    }
                    self.suspect(suspect::declarations::semantic(self, name));
                    checked.push(Annotation::Semantic { name: name.symbol, span: name.span })
                }
                AnnotationKind::Register(ast::Register { slot, space, profile }) => {
                    self.critic().check_register(slot.map(|slot| slot.class), bearer, span);
                    let register = Annotation::Register { slot, space, span };
                    match profile {
                        Some(profile) if self.critic().is_own_profile(profile, span) => checked.insert(0, register),
                        Some(_) => {}
                        None => checked.push(register),
                    }
                }
                AnnotationKind::PackOffset { register, component } => {
                    if self.context.buffer.is_none() || !matches!(bearer, Bearer::Uniform(_)) {
                        let message = "`packoffset` applies only to the members of a `cbuffer` or a `tbuffer`";
                        let help = "`[[vk::offset(BYTES)]]` places a field of a struct";
                        self.report(Diagnostic::error(Code::InvalidAnnotation, span, message).help(help));
                    }
                    let offset = register.saturating_mul(16).saturating_add(u32::from(component) * 4);
                    checked.push(Annotation::PackOffset { offset, span });
                }
                AnnotationKind::BitWidth(value) if bearer != Bearer::Field => self.critic().refuse_annotation(value),
                AnnotationKind::PayloadAccess if bearer != Bearer::Field => {
                    self.error(
                        Code::InvalidAnnotation,
                        span,
                        "`read` and `write` apply only to the fields of a payload",
                    );
                }
                AnnotationKind::BitWidth(_) | AnnotationKind::PayloadAccess => {}
            }
        }
        List::store(&mut self.program.annotation_lists, &checked)
    }
}

impl Critic<'_, '_> {
    /// Reports what the parser could only take for the width of a bit-field.
    fn refuse_annotation(&mut self, value: ast::ExprId) {
        let ast::Expr { kind, span } = self.ast[value];
        let mut error =
            Diagnostic::error(Code::InvalidAnnotation, span, "expected a semantic, `register` or `packoffset`");
        match kind {
            ast::ExprKind::Error => return,
            ast::ExprKind::Call { callee, .. }
                if let ast::Expr { kind: ast::ExprKind::Name(word), span } = self.ast[callee]
                    && let Some(similar) =
                        most_similar(self.speller.name(word), ["register", "packoffset"].into_iter()) =>
            {
                error = error.help(format!("did you mean `{similar}`?")).fix(span, similar);
            }
            _ => {}
        }
        self.reporter.report(error);
    }

    fn is_own_profile(&mut self, profile: crate::source::Symbol, span: Span) -> bool {
        let own = self.stage.prefix();
        let prefix = self.speller.name(profile).split('_').next().unwrap_or_default();
        let is_own = prefix == own;
        if !PROFILES.contains(&prefix) {
            let message = format!("`{}` is no profile, so this `register` is ignored", self.speller.name(profile));
            self.reporter.warn(Code::IgnoredAttribute, span, message);
        }
        is_own
    }

    /// `class` is the register's letter, unless only a space is given.
    fn check_register(&mut self, class: Option<char>, bearer: Bearer, span: Span) {
        let (accepted, is_obeyed) = match bearer {
            Bearer::Uniform(ty) if ty.is_error() => return,
            Bearer::Uniform(ty) => {
                let element = self.program.array_element(ty);
                let is_placed = class == Some('c') && self.context.buffer.is_none();
                let is_data = self.program.is_numeric_aggregate(element);
                (register_classes(self.program.ty(element)), is_placed || !is_data)
            }
            Bearer::Buffer { is_texture_buffer } => (if is_texture_buffer { "t" } else { "b" }, true),
            Bearer::Field | Bearer::Other => (ANY_CLASS, false),
        };
        if let Some(class) = class.filter(|&class| !accepted.contains(class)) {
            let message = match bearer {
                _ if accepted == ANY_CLASS => format!("`{class}` is not a class of registers"),
                Bearer::Uniform(ty) => {
                    format!("a `{}` takes a `{}` register, not `{class}`", self.speller.type_name(ty), &accepted[..1])
                }
                _ => format!("this buffer takes a `{accepted}` register, not `{class}`"),
            };
            self.reporter.error(Code::InvalidAnnotation, span, message);
        } else if !is_obeyed {
            self.reporter.warn(
                Code::IgnoredAttribute,
                span,
                "this has no binding of its own, so its `register` is ignored",
            );
        }
    }
}

const ANY_CLASS: &str = "bcistu";

/// The letters of the registers that DXC takes for a type, the usual one first.
fn register_classes(ty: Type) -> &'static str {
    use ObjectKind::*;
    let kind = match ty {
        Type::Scalar(_) | Type::Vector(..) | Type::LongVector(..) | Type::Matrix(..) => return "cbi",
        Type::Object(object) => object.kind,
        _ => return ANY_CLASS,
    };
    match kind {
        Image(shape, Access::Read) if shape.dimension != Dimension::Buffer => "ts",
        Image(_, Access::Read) | StructuredBuffer(Access::Read) | ByteAddressBuffer(Access::Read) | TextureBuffer => {
            "t"
        }
        Image(..) | StructuredBuffer(_) | ByteAddressBuffer(_) | AppendBuffer | ConsumeBuffer => "u",
        Sampler { .. } => "st",
        ConstantBuffer => "b",
        _ => ANY_CLASS,
    }
}

/// Whether only one of two annotations could be obeyed. Registers of two classes are from Direct3D 9, and DXC takes the first.
fn contradicts(first: AnnotationKind, second: AnnotationKind) -> bool {
    use AnnotationKind::*;
    match (first, second) {
        (Register(a), Register(b)) => {
            let differ = |(own, other): (Slot, Slot)| own.class == other.class && own.number != other.number;
            a.profile == b.profile && a.slot.zip(b.slot).is_some_and(differ)
        }
        (PackOffset { register, component }, PackOffset { register: other, component: other_component }) => {
            (register, component) != (other, other_component)
        }
        (BitWidth(_), BitWidth(_)) => true,
        _ => false,
    }
}
