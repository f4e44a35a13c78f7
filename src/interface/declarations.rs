//! The rules that Vulkan's attributes put on declarations.

use super::Context;
use super::resource::{format_suits, has_counter, named_format, resource_of, texel_components};
use crate::diagnostic::Code;
use crate::ir::{StorageClass, spv};
use crate::sema::{
    Attribute, AttributeKind, Declared, Dimension, Global, ObjectKind, Program, Scalar, Storage, Type, TypeId, Variable,
};
use crate::syntax::ast::Modifiers;

/// The storage class of a block that takes no descriptor, and the attribute that says so.
pub(crate) fn block_storage(program: &Program, declared: &Declared) -> Option<(StorageClass, Attribute)> {
    program[declared.attributes].iter().find_map(|&attribute| match attribute.kind {
        AttributeKind::PushConstant => Some((StorageClass::PushConstant, attribute)),
        AttributeKind::ShaderRecordNv | AttributeKind::ShaderRecordExt => {
            Some((StorageClass::ShaderRecordBufferKHR, attribute))
        }
        _ => None,
    })
}

/// The `vk::ext_decorate` that gives a declaration this decoration.
pub(super) fn inline_decoration(program: &Program, declared: &Declared, kind: spv::Decoration) -> Option<Attribute> {
    let mut attributes = program[declared.attributes].iter().copied();
    attributes.find(|&it| it.kind == AttributeKind::ExtDecorate && program.integer(it, 0) == Some(kind as u32))
}

impl Context<'_, '_> {
    fn is_builtin_input(&self, builtin: Option<u32>) -> bool {
        let program = self.program;
        program.globals.iter().any(|global| {
            let &Global::Variable(id) = global else { return false };
            let input = program.attribute(program[id].declared.attributes, AttributeKind::ExtBuiltinInput);
            input.is_some_and(|input| program.integer(input, 0) == builtin)
        })
    }

    /// Checks `vk::image_format` wherever it stands, since the format follows a local's or a member's value too.
    pub(super) fn check_image_formats(&mut self) {
        let program = self.program;
        let variables = program.variables.iter().map(|variable| &variable.declared);
        let members = program.structs.iter().flat_map(|definition| &definition.fields).map(|field| &field.declared);
        for declared in variables.chain(members).filter(|declared| !declared.attributes.is_empty()) {
            let Some(attribute) = program.attribute(declared.attributes, AttributeKind::ImageFormat) else { continue };
            let name = program.string(attribute, 0).map_or("", |name| self.interner.resolve(name));
            let element = resource_of(program, declared.ty).map_or(TypeId::FLOAT, |image| image.element);
            let (span, problem) = match named_format(name) {
                None => (attribute.span, "names no format that SPIR-V has"),
                // DXC does not check arrays, and shaders rely on that.
                Some(_) if program.array_element(declared.ty) != declared.ty => continue,
                Some(format) if format_suits(format, texel_components(program, element).0) => continue,
                Some(_) => (declared.span, "names a format that cannot be read as the image's element type"),
            };
            self.diagnostics.error(Code::InvalidAttribute, span, format!("`vk::image_format` {problem}"));
        }
    }

    pub(super) fn check_global(&mut self, variable: &Variable) {
        let (program, declared) = (self.program, &variable.declared);
        let resource = resource_of(program, declared.ty);
        // DXC lets arrays pass, and bindless engines declare one for each format.
        if let Some(object) = resource.filter(|_| program.array_element(declared.ty) == declared.ty)
            && matches!(object.kind, ObjectKind::Image(shape, _) if shape.dimension == Dimension::Buffer)
            && texel_components(program, object.element).0 == Scalar::F16
            && self.options.target_env != crate::options::TargetEnv::Universal1_5
        {
            let message = "a typed buffer cannot be read as 16-bit floats; use `float` and convert what is read";
            self.diagnostics.error(Code::InvalidType, declared.span, message);
        }
        for &attribute in &program[declared.attributes] {
            let kind = resource.map(|object| object.kind);
            let has = |kind| program.attribute(declared.attributes, kind).is_some();
            let is_static = matches!(variable.storage, Storage::Static | Storage::Constant);
            let is_block =
                kind == Some(ObjectKind::ConstantBuffer) && program.array_element(declared.ty) == declared.ty;
            let (span, problem) = match attribute.kind {
                AttributeKind::PushConstant | AttributeKind::ShaderRecordNv | AttributeKind::ShaderRecordExt
                    if has(AttributeKind::Binding) =>
                {
                    (attribute.span, "cannot be used together with `vk::binding`")
                }
                AttributeKind::PushConstant if !is_block && !matches!(program.ty(declared.ty), Type::Struct(_)) => {
                    (attribute.span, "needs a variable of struct type")
                }
                AttributeKind::ShaderRecordNv | AttributeKind::ShaderRecordExt if !is_block => {
                    (attribute.span, "applies only to a `cbuffer` or a `ConstantBuffer`")
                }
                AttributeKind::CounterBinding if !kind.is_some_and(has_counter) => {
                    (attribute.span, "applies only to a structured buffer that has a counter")
                }
                AttributeKind::InputAttachmentIndex if !matches!(kind, Some(ObjectKind::SubpassInput { .. })) => {
                    (attribute.span, "applies only to a `SubpassInput`")
                }
                AttributeKind::InputAttachmentIndex if is_static => (declared.span, "cannot be on a `static` variable"),
                AttributeKind::InputAttachmentIndex
                    if resource.is_some_and(|input| input.element.numeric().is_none()) =>
                {
                    (declared.span, "needs a subpass input of scalars or vectors")
                }
                AttributeKind::ExtBuiltinOutput if has(AttributeKind::ExtBuiltinInput) => {
                    (attribute.span, "cannot be used together with `vk::ext_builtin_input`")
                }
                AttributeKind::ExtBuiltinOutput if self.is_builtin_input(program.integer(attribute, 0)) => {
                    (attribute.span, "names a built-in that is also declared as an input")
                }
                AttributeKind::ExtBuiltinInput | AttributeKind::ExtBuiltinOutput if !is_static => {
                    (declared.span, "needs a `static` variable")
                }
                AttributeKind::ExtBuiltinInput if !declared.modifiers.contains(Modifiers::CONST) => {
                    (declared.span, "needs a `const` variable")
                }
                _ => continue,
            };
            self.diagnostics.error(Code::InvalidAttribute, span, format!("`{}` {problem}", attribute.kind.name()));
        }
    }
}
