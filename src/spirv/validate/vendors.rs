//! What signatures cannot say of tensor addressing, tile images, image processing and descriptor heaps.

use rspirv::spirv::{BuiltIn, Decoration, Dim, Op};

use super::module::{Id, Inst, Module};
use super::signatures::I32;
use super::{Checked, about};

pub(super) fn check(module: &Module, inst: &Inst) -> Checked {
    use Op::*;
    match inst.op {
        TensorLayoutSetDimensionNV | TensorLayoutSetStrideNV | TensorLayoutSetBlockSizeNV => {
            check_extents(module, inst, 1)
        }
        TensorViewSetDimensionNV | TensorViewSetStrideNV => check_extents(module, inst, 1),
        TensorLayoutSliceNV => check_extents(module, inst, 2),
        ColorAttachmentReadEXT => {
            let image = module.def(module.type_of(inst.arg(0)));
            need_operand!(
                image.arg(1) == Dim::DimTileImageDataEXT as u32,
                inst,
                0,
                "a tile image",
                module.show(image.id)
            );
            let fits = module.shape(inst.ty).component == image.arg(0);
            need!(fits, inst, "components of {} as its result", module.show(image.arg(0)));
            Ok(())
        }
        ImageSampleWeightedQCOM => check_marked(module, inst, 2, 0, Decoration::WeightTextureQCOM),
        ImageBlockMatchSSDQCOM
        | ImageBlockMatchSADQCOM
        | ImageBlockMatchGatherSSDQCOM
        | ImageBlockMatchGatherSADQCOM => [0, 2]
            .into_iter()
            .try_for_each(|index| check_marked(module, inst, index, 0, Decoration::BlockMatchTextureQCOM)),
        ImageBlockMatchWindowSSDQCOM | ImageBlockMatchWindowSADQCOM => [0, 2].into_iter().try_for_each(|index| {
            check_marked(module, inst, index, 0, Decoration::BlockMatchTextureQCOM)?;
            check_marked(module, inst, index, 1, Decoration::BlockMatchSamplerQCOM)
        }),
        BufferPointerEXT => {
            let builtin = module.decorations.value(variable_under(module, inst.arg(0)), None, Decoration::BuiltIn);
            need!(builtin == Some(BuiltIn::ResourceHeapEXT as u32), inst, "a pointer into the heap of resources");
            Ok(())
        }
        _ => Ok(()),
    }
}

/// After the layout or the view come `each` integers for each of its dimensions.
fn check_extents(module: &Module, inst: &Inst, each: u64) -> Checked {
    let given = inst.args.len() as u64 - 1;
    let wanted = module.integer(module.def(inst.ty).arg(0)).map_or(given, |dimensions| dimensions * each);
    need!(given == wanted, inst, "{wanted} integers for the dimensions of {}", module.show(inst.ty));
    (2..=inst.args.len().min(u8::MAX.into()) as u8).try_for_each(|slot| I32.check(module, inst, slot))
}

/// The image (`part` 0) or the sampler (1) of the operand at `index` must be loaded from a variable with this mark.
fn check_marked(module: &Module, inst: &Inst, index: usize, part: usize, mark: Decoration) -> Checked {
    let combined = module.def(inst.arg(index));
    let load = if combined.op == Op::SampledImage { module.def(combined.arg(part)) } else { combined };
    let check = || {
        let what = ["texture", "sampler"][part];
        need!(
            load.op == Op::Load && module.is_decorated(load.arg(0), mark),
            inst,
            "a {what} that is decorated `{mark:?}`"
        );
        Ok(())
    };
    about(index, check())
}

fn variable_under(module: &Module, mut pointer: Id) -> Id {
    loop {
        let chain = module.def(pointer);
        pointer = match chain.op {
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => chain.arg(1),
            Op::CopyObject => chain.arg(0),
            _ => return pointer,
        };
    }
}
