//! Building declarations.

use super::{Builder, Mark, between, finish};
use crate::diagnostic::Code;
use crate::limits::NESTING_DEPTH;
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::{Tokens, words};

/// The members between braces, and the closing brace.
type Body = (List<DeclId>, u32);

impl Builder<'_> {
    pub(super) fn decl(&mut self, kind: DeclKind, first: u32, last: u32) -> DeclId {
        let pragmas = &self.pack_matrix[..self.pack_matrix.partition_point(|&(from, _)| from <= first)];
        let pack_matrix = pragmas.last().map(|&(_, order)| order);
        self.add(Decl {
            kind,
            templates: List::EMPTY,
            attributes: List::EMPTY,
            pack_matrix,
            span: between(first, last),
        })
    }

    pub(super) fn start_decls(&mut self) -> Mark {
        Mark(self.decls.len() as u32)
    }

    pub(super) fn push_decl(&mut self, list: Mark, decl: DeclId) -> Mark {
        self.decls.push(decl);
        list
    }

    pub(super) fn finish_decls(&mut self, list: Mark) -> List<DeclId> {
        finish(&mut self.ast, &mut self.decls, list)
    }

    pub(super) fn modify_decl(&mut self, modifier: u32, id: DeclId) -> DeclId {
        let given = words::modifiers_of(self.name(modifier).symbol);
        let decl = self.node(id);
        decl.span = decl.span.to(Span::token(modifier));
        match decl.kind {
            DeclKind::Variables { ty, .. } | DeclKind::Typedef { ty, .. } => _ = self.modify_type(ty, modifier),
            DeclKind::Function(function) => _ = self.modify_type(self.ast[function].return_type, modifier),
            DeclKind::Namespace { ref mut inline, .. } => *inline |= given == Modifiers::INLINE,
            DeclKind::Record(_) | DeclKind::Enum(_)
                if given.intersects(Modifiers::CONST | Modifiers::STATIC | Modifiers::EXTERN | Modifiers::VOLATILE) =>
            {
                let message = format!(
                    "`{}` is ignored, since no variable is declared",
                    self.names.resolve(self.name(modifier).symbol)
                );
                self.diagnostics.warning(Code::NothingDeclared, Span::token(modifier), message);
            }
            _ => {}
        }
        id
    }

    /// `export { ... }` stands for its functions, each with that modifier.
    pub(super) fn export_group(&mut self, list: Mark, keyword: u32, (members, _): Body) -> Mark {
        if words::modifiers_of(self.name(keyword).symbol) != Modifiers::EXPORT {
            self.diagnostics.error(
                Code::Syntax,
                Span::token(keyword),
                "only `export` may stand before a group of declarations",
            );
        }
        for index in 0..members.len() {
            let member = self.ast[members][index];
            match self.ast[member] {
                Decl { kind: DeclKind::Function(function), .. } => {
                    _ = self.modify_type(self.ast[function].return_type, keyword)
                }
                Decl { kind: DeclKind::Empty | DeclKind::Error, .. } => {}
                Decl { span, .. } => self.diagnostics.error(Code::Syntax, span, "only functions can be exported"),
            }
            self.decls.push(member);
        }
        list
    }

    /// `typedef struct S { ... };` declares the struct alone.
    pub(super) fn nameless_typedef(&mut self, keyword: u32, ty: TypeId, end: u32) -> DeclId {
        self.diagnostics.warning(Code::NothingDeclared, Span::token(keyword), "this `typedef` gives no name");
        let decl = self.tag_decl(ty, end);
        self.node(decl).span = between(keyword, end);
        decl
    }

    pub(super) fn attribute_decl(&mut self, attributes: List<Attribute>, id: DeclId) -> DeclId {
        self.node(id).attributes = self.concat(attributes, self.ast[id].attributes);
        id
    }

    pub(super) fn template_decl(&mut self, header: TemplateHeaderId, id: DeclId) -> DeclId {
        self.node(id).templates = self.concat(List::of(header), self.ast[id].templates);
        id
    }

    pub(super) fn instantiation(&mut self, keyword: u32, decl: DeclId) -> DeclId {
        self.decl(DeclKind::Instantiation, keyword, self.ast[decl].span.end() - 1)
    }

    pub(super) fn namespace(&mut self, keyword: u32, path: Option<PathId>, (mut members, close): Body) -> DeclId {
        let segments = path.map_or(List::EMPTY, |path| self.ast[path].segments);
        if let Some(path) = path.map(|path| self.ast[path]) {
            if path.root != PathRoot::Relative || self.ast[segments].iter().any(|segment| segment.args.is_some()) {
                self.diagnostics.error(Code::Syntax, path.span, "expected the name of a namespace");
            } else if segments.len() > NESTING_DEPTH {
                self.too_deep(path.span);
            }
        }
        for inner in segments.ids().skip(1).rev() {
            let kind = DeclKind::Namespace { name: Some(self.ast[inner].name), inline: false, members };
            let decl = self.decl(kind, keyword, close);
            members = self.one(decl);
        }
        let name = self.ast[segments].first().map(|segment| segment.name);
        self.decl(DeclKind::Namespace { name, inline: false, members }, keyword, close)
    }

    pub(super) fn buffer(
        &mut self,
        keyword: u32,
        name: u32,
        annotations: Option<List<Annotation>>,
        body: Body,
    ) -> DeclId {
        let (is_tbuffer, annotations) = (self.name(keyword).symbol == words::TBUFFER, annotations.unwrap_or_default());
        let buffer = self.add(Buffer { is_tbuffer, name: self.name(name), annotations, members: body.0 });
        self.decl(DeclKind::Buffer(buffer), keyword, body.1)
    }

    pub(super) fn alias(
        &mut self,
        keyword: u32,
        name: u32,
        attributes: Option<List<Attribute>>,
        ty: TypeId,
        end: u32,
    ) -> DeclId {
        let decl = self.decl(DeclKind::Alias { name: self.name(name), ty }, keyword, end);
        self.attribute_decl(attributes.unwrap_or_default(), decl)
    }

    pub(super) fn static_assert(
        &mut self,
        keyword: u32,
        condition: ExprId,
        message: Option<(u32, u32)>,
        end: u32,
    ) -> DeclId {
        let message = message.map(|strings| self.string(strings));
        self.decl(DeclKind::StaticAssert { condition, message }, keyword, end)
    }

    // Variables.

    pub(super) fn variables(&mut self, ty: TypeId, declarators: List<Declarator>, end: u32) -> DeclId {
        self.decl(DeclKind::Variables { ty, declarators }, self.ast[ty].span.start(), end)
    }

    pub(super) fn condition_variable(&mut self, ty: TypeId, name: u32, value: ExprId) -> DeclId {
        let declarator = self.declarator(self.decl_name(name), None, None, None);
        self.initialize(declarator, value);
        self.variables(ty, List::of(declarator), self.ast[value].span.end() - 1)
    }

    pub(super) fn unnamed_field(&mut self, ty: TypeId, width: List<Annotation>, end: u32) -> DeclId {
        let name = DeclName { name: Name { span: self.ast[ty].span, ..Name::default() }, path: None };
        if !matches!(self.ast[width], [Annotation { kind: AnnotationKind::BitWidth(_), .. }]) {
            self.diagnostics.error(Code::Syntax, name.name.span, "expected a name after this type");
            self.damaged = true;
        }
        let declarator = self.declarator(name, None, None, Some(width));
        self.variables(ty, List::of(declarator), end)
    }

    pub(super) fn decl_name(&self, name: u32) -> DeclName {
        DeclName { name: self.name(name), path: None }
    }

    pub(super) fn qualified_name(&self, path: PathId) -> DeclName {
        let last = self.ast[self.ast[path].segments].last();
        DeclName { name: last.map(|segment| segment.name).unwrap_or_default(), path: Some(path) }
    }

    pub(super) fn declarator(
        &mut self,
        name: DeclName,
        attributes: Option<List<Attribute>>,
        dimensions: Option<List<Dimension>>,
        annotations: Option<List<Annotation>>,
    ) -> DeclaratorId {
        let (dimensions, annotations) = (dimensions.unwrap_or_default(), annotations.unwrap_or_default());
        let attributes = attributes.unwrap_or_default();
        self.add(Declarator { name, dimensions, annotations, attributes, init: None, span: name.name.span })
    }

    pub(super) fn initialize(&mut self, id: DeclaratorId, value: ExprId) -> DeclaratorId {
        let end = self.ast[value].span;
        let declarator = self.node(id);
        (declarator.init, declarator.span) = (Some(value), declarator.span.to(end));
        id
    }

    // Structs and enums.

    pub(super) fn tag_decl(&mut self, ty: TypeId, end: u32) -> DeclId {
        let kind = match self.ast[ty].kind {
            TypeKind::Record(record) => DeclKind::Record(record),
            TypeKind::Enum(enumeration) => DeclKind::Enum(enumeration),
            _ => DeclKind::Error,
        };
        self.decl(kind, self.ast[ty].span.start(), end)
    }

    /// An anonymous struct or enum is located at its keyword.
    fn tag_name(name: Option<DeclName>, keyword: u32) -> DeclName {
        name.unwrap_or(DeclName { name: Name { span: Span::token(keyword), ..Name::default() }, path: None })
    }

    pub(super) fn record(
        &mut self,
        first: u32,
        attributes: Option<List<Attribute>>,
        name: Option<DeclName>,
    ) -> RecordId {
        let keyword = match self.name(first).symbol {
            words::CLASS => RecordKeyword::Class,
            words::INTERFACE => RecordKeyword::Interface,
            words::UNION => RecordKeyword::Union,
            _ => RecordKeyword::Struct,
        };
        let (name, attributes) = (Self::tag_name(name, first), attributes.unwrap_or_default());
        let span = Span::token(first).to(name.name.span);
        self.add(Record { keyword, name, attributes, bases: List::EMPTY, members: None, span })
    }

    pub(super) fn record_body(&mut self, id: RecordId, bases: Option<List<Base>>, (members, close): Body) -> TypeId {
        let record = self.node(id);
        (record.bases, record.members) = (bases.unwrap_or_default(), Some(members));
        record.span = record.span.to(Span::token(close));
        self.record_type(id)
    }

    pub(super) fn record_type(&mut self, id: RecordId) -> TypeId {
        self.add(Type { kind: TypeKind::Record(id), modifiers: Modifiers::empty(), span: self.ast[id].span })
    }

    pub(super) fn enumeration(
        &mut self,
        keyword: u32,
        scoped: bool,
        name: Option<DeclName>,
        underlying: Option<TypeId>,
    ) -> TypeId {
        let name = Self::tag_name(name, keyword);
        let span = Span::token(keyword).to(name.name.span);
        let id = self.add(Enum { name, scoped, underlying, enumerators: None, span });
        self.add(Type { kind: TypeKind::Enum(id), modifiers: Modifiers::empty(), span })
    }

    pub(super) fn enum_body(&mut self, ty: TypeId, enumerators: List<Enumerator>) -> TypeId {
        if let TypeKind::Enum(id) = self.ast[ty].kind {
            self.node(id).enumerators = Some(enumerators);
        }
        ty
    }

    // Functions.

    pub(super) fn function(
        &mut self,
        return_type: TypeId,
        name: DeclName,
        params: Option<List<Param>>,
        dimensions: Option<List<Dimension>>,
        close: u32,
    ) -> DeclId {
        let is_void =
            |param: &Param| param.name.is_none() && matches!(self.ast[param.ty].kind, TypeKind::Name(words::VOID));
        let params = params.filter(|&list| !matches!(&self.ast[list], [only] if is_void(only))).unwrap_or_default();
        if let Some(second) = self.ast[params].iter().filter(|param| param.packs.is_some()).nth(1) {
            self.diagnostics.error(Code::Unsupported, second.span, "a function can have only one parameter pack");
        }
        let span = self.ast[return_type].span.to(name.name.span).to(Span::token(close));
        let function = self.add(Function {
            return_type,
            trailing_type: None,
            name,
            params,
            return_dimensions: dimensions.unwrap_or_default(),
            is_const: false,
            is_conversion: self.tokens[name.name.span.start() as usize].kind == crate::syntax::token::Kind::Operator,
            annotations: List::EMPTY,
            body: None,
            is_hollow: false,
            span,
        });
        self.decl(DeclKind::Function(function), span.start(), close)
    }

    pub(super) fn conversion(&mut self, keyword: u32, ty: TypeId, close: u32) -> DeclId {
        self.function(ty, self.decl_name(keyword), None, None, close)
    }

    fn function_of(&mut self, decl: DeclId) -> &mut Function {
        let DeclKind::Function(function) = self.ast[decl].kind else { unreachable!("by the grammar") };
        self.node(function)
    }

    pub(super) fn const_function(&mut self, decl: DeclId, modifier: u32) -> DeclId {
        if words::modifiers_of(self.name(modifier).symbol) == Modifiers::CONST {
            self.function_of(decl).is_const = true;
        } else {
            self.diagnostics.error(
                Code::Syntax,
                Span::token(modifier),
                "only `const` may follow a function's parameters",
            );
        }
        decl
    }

    pub(super) fn trailing_result(&mut self, decl: DeclId, ty: TypeId) -> DeclId {
        let leading = self.function_of(decl).return_type;
        if !self.ast.is_auto(leading) {
            let message = "a function with `->` must start with `auto`";
            self.diagnostics.error(Code::Syntax, self.ast[leading].span, message);
        }
        self.function_of(decl).trailing_type = Some(ty).filter(|&ty| !self.ast.is_auto(ty));
        decl
    }

    pub(super) fn annotate_function(
        &mut self,
        decl: DeclId,
        annotations: List<Annotation>,
        attributes: Option<List<Attribute>>,
    ) -> DeclId {
        self.function_of(decl).annotations = annotations;
        self.attribute_decl(attributes.unwrap_or_default(), decl)
    }

    pub(super) fn function_body(&mut self, decl: DeclId, body: StmtId) -> DeclId {
        let span = self.ast[decl].span.to(self.ast[body].span);
        let is_hollow = self.tokens[span.end() as usize - 1] == Tokens::END_OF_HOLLOW_BODY;
        let function = self.function_of(decl);
        (function.body, function.is_hollow, function.span) = (Some(body), is_hollow, span);
        self.node(decl).span = span;
        decl
    }

    pub(super) fn param(
        &mut self,
        ty: TypeId,
        name: Option<u32>,
        dimensions: Option<List<Dimension>>,
        annotations: Option<List<Annotation>>,
    ) -> ParamId {
        let name = name.map(|name| self.name(name));
        self.add(Param {
            attributes: List::EMPTY,
            ty,
            name,
            dimensions: dimensions.unwrap_or_default(),
            annotations: annotations.unwrap_or_default(),
            default: None,
            packs: None,
            span: self.ast[ty].span.to(name.unwrap_or_default().span),
        })
    }

    pub(super) fn default_argument(&mut self, param: ParamId, value: ExprId) -> ParamId {
        if self.ast[param].packs.is_some() {
            self.diagnostics.error(Code::Syntax, self.ast[value].span, "a parameter pack cannot have a default");
        }
        self.node(param).default = Some(value);
        param
    }

    pub(super) fn modify_param(&mut self, modifier: u32, param: ParamId) -> ParamId {
        self.modify_type(self.ast[param].ty, modifier);
        param
    }

    pub(super) fn attribute_param(&mut self, attributes: List<Attribute>, param: ParamId) -> ParamId {
        self.node(param).attributes = self.concat(attributes, self.ast[param].attributes);
        param
    }

    // Templates and attributes.

    pub(super) fn template_header(
        &mut self,
        keyword: u32,
        params: Option<List<TemplateParam>>,
        close: u32,
    ) -> TemplateHeaderId {
        self.add(TemplateHeader { params: params.unwrap_or_default(), span: between(keyword, close) })
    }

    pub(super) fn template_param(
        &self,
        kind: TemplateParamKind,
        name: Option<u32>,
        default: Option<ExprId>,
    ) -> TemplateParam {
        TemplateParam { kind, is_pack: false, name: name.map(|name| self.name(name)), default }
    }

    pub(super) fn attribute(&mut self, namespace: Option<u32>, name: u32, args: Option<Mark>, last: u32) -> Attribute {
        Attribute {
            namespace: namespace.map(|namespace| self.name(namespace)),
            name: self.name(name),
            args: args.map_or(List::EMPTY, |args| self.finish_exprs(args)),
            span: between(namespace.unwrap_or(name), last),
        }
    }
}
