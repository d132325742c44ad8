//! A function as text, for tests and debugging.

use std::fmt;

use super::{Block, Exit, Function, Op, Type, Value};

impl Function {
    fn name(&self, value: Value) -> String {
        let inst = &self.values[value];
        match (inst.op, inst.ty) {
            (Op::Constant(bits), Type::F32) => format!("{:?}f", f32::from_bits(bits as u32)),
            (Op::Constant(bits), Type::F64) => format!("{:?}", f64::from_bits(bits)),
            (Op::Constant(bits), ty) => ty.sign_extend(bits).to_string(),
            (op, _) if op.is_leaf() => format!("{op:?}"),
            _ => value.to_string(),
        }
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (id, block) in self.blocks.keys().zip(self.blocks.iter()) {
            if id != Block::ENTRY && block.predecessors.is_empty() {
                continue;
            }
            let predecessors: Vec<_> = block.predecessors.iter().map(Block::to_string).collect();
            writeln!(f, "{id}: from {}", predecessors.join(", "))?;
            for &value in &block.insts {
                let inst = &self.values[value];
                let args: Vec<_> = inst.args.iter().map(|&arg| self.name(arg)).collect();
                writeln!(f, "  {value}: {:?} = {:?} {}", inst.ty, inst.op, args.join(", "))?;
            }
            match block.exit {
                Exit::Jump(target) => writeln!(f, "  jump {target}")?,
                Exit::Branch(test, [taken, other]) => writeln!(f, "  if {} {taken} else {other}", self.name(test))?,
                Exit::Return(value) => writeln!(f, "  return {}", value.map(|v| self.name(v)).unwrap_or_default())?,
                Exit::Unreachable => writeln!(f, "  unreachable")?,
            }
        }
        Ok(())
    }
}
