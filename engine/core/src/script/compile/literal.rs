//! Values that are known at load: literals, a file's constants, and calls that always give the same.

use rhai::{Dynamic, Expr, FnCallExpr, Position};

use super::builder::Builder;
use super::unit::{Lowered, decline};
use crate::base::value::Value;
use crate::script::convert::Importer;
use crate::script::names::Callee;
use crate::script::operation::{Memory, Op};

/// Every machine starts with a copy of the constants, so there is room for only so many items.
const POOL_ITEMS: usize = 200_000;

impl Builder<'_, '_> {
    fn pooled_value(&mut self, value: &Dynamic) -> Option<Value> {
        let start = self.memory.heap.len();
        let mut importer = Importer::lasting(Memory { strings: self.memory.strings, heap: self.memory.heap });
        let value = importer.import(value).ok().filter(|_| importer.is_exact);
        let value = value.filter(|_| self.memory.heap.len() <= POOL_ITEMS.max(start));
        if value.is_none() {
            self.memory.heap.truncate(start);
        }
        value
    }

    pub fn file_constant(&mut self, name: &str, position: Position) -> Lowered<Value> {
        let Some(constant) = self.unit.script.constant(name) else {
            return decline(format!("uses the function `{name}` as a value"), position);
        };
        if self.unit.script.usage.changed.contains(name) {
            return decline(format!("uses `{name}`, a constant that this file tries to change"), position);
        }
        let key = (self.unit.file, name.to_owned());
        let value = self.pooled.named.get(&key).copied().unwrap_or_else(|| self.pooled_value(constant));
        self.pooled.named.insert(key, value);
        value.map_or_else(
            || {
                decline(
                    format!("uses `{name}`, which holds a decimal, a letter or a function, or is very large"),
                    position,
                )
            },
            Ok,
        )
    }

    /// A literal that compiled code can hold, an array or a map of literals included.
    pub fn literal(&mut self, expr: &Expr) -> Option<Value> {
        let literal = expr.get_literal_value(None)?;
        if !matches!(expr, Expr::Array(..) | Expr::Map(..)) {
            return self.pooled_value(&literal);
        }
        let key = std::ptr::from_ref(expr);
        let value = self.pooled.written.get(&key).copied().unwrap_or_else(|| self.pooled_value(&literal));
        self.pooled.written.insert(key, value);
        value
    }

    /// The result of `deck()`, `seats()`, `option("size")` and their like.
    pub fn folded(&mut self, call: &FnCallExpr) -> Option<Value> {
        let Callee::Engine(op) = self.context.names.resolve(self.unit.file, &call.name, call.args.len())?
        else {
            return None;
        };
        let text = |arg: &Expr| if let Expr::StringConstant(..) = arg { self.literal(arg) } else { None };
        let args: Vec<Value> = call.args.iter().map(text).collect::<Option<_>>()?;
        let value = (self.context.fold)(op, &args)?;
        self.code.names_the_game |= op != Op::Option;
        Some(value)
    }
}

/// The steps that Rhai takes to build a literal where it is not an argument.
pub(super) fn steps_of(literal: &Expr) -> usize {
    1 + match literal {
        Expr::Array(items, _) | Expr::InterpolatedString(items, _) => items.iter().map(steps_of).sum(),
        Expr::Map(entries, _) => entries.0.iter().map(|(_, value)| steps_of(value)).sum(),
        Expr::FnCall(range, _) => range.args.len(),
        _ => 0,
    }
}
