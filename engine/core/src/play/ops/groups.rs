//! Operations that look for groups of cards.

use smallvec::SmallVec;

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::FunctionId;
use crate::base::limits;
use crate::base::value::{Run, Value};
use crate::base::wording::grouped;
use crate::play::groups::{PredicateHost, find_groups};
use crate::play::machine::Machine;
use crate::play::question::Groups;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

impl<'a> PredicateHost<'a> for Machine<'a> {
    fn run(&mut self, function: FunctionId, args: &[Value]) -> Outcome<(Value, u64)> {
        self.run_function(function, args)
    }
}

impl Machine<'_> {
    #[inline(never)]
    pub fn groups(&mut self, args: &Args) -> Outcome {
        let (cards, found) = self.search_groups(args, false)?;
        if found.iter().map(|group| group.len() + 1).sum::<usize>() > limits::LIVE_ITEMS {
            return Err(too_many_groups(found.len()).into());
        }
        let mut groups = Vec::with_capacity(found.len());
        for group in found.iter() {
            let group: SmallVec<[Value; 8]> =
                group.iter().map(|&position| self.cx.heap.items(cards)[position]).collect();
            self.cx.count_items(group.len())?;
            groups.push(self.cx.heap.list(group));
        }
        self.found_groups = found;
        Ok(self.cx.heap.list(groups))
    }

    #[inline(never)]
    pub fn has_group(&mut self, args: &Args) -> Outcome {
        self.found_groups = self.search_groups(args, true)?.1;
        Ok((!self.found_groups.is_empty()).into())
    }

    #[inline(always)]
    fn search_groups(&mut self, args: &Args, one_is_enough: bool) -> Outcome<(Run, Groups)> {
        let (cards, sizes, predicate) =
            (self.cx.gather(args, 0)?, args.sizes(1)?, self.cx.predicate(args, 2)?);
        let mut found = std::mem::take(&mut self.found_groups);
        self.find_groups(cards, sizes, predicate, one_is_enough, &mut found)?;
        Ok((cards, found))
    }

    pub fn find_groups(
        &mut self,
        cards: Run,
        sizes: (usize, usize),
        predicate: FunctionId,
        one_is_enough: bool,
        found: &mut Groups,
    ) -> Outcome<()> {
        let mut scratch = std::mem::take(&mut self.group_scratch);
        let result = find_groups(self, &mut scratch, cards, sizes, predicate, one_is_enough, found);
        self.group_scratch = scratch;
        result
    }
}
#[cold]
fn too_many_groups(count: usize) -> Diagnostic {
    let (count, most) = (grouped(count as u64), grouped(limits::LIVE_ITEMS as u64));
    Diagnostic::limit(format!("this predicate accepts {count} groups, which are too many to list"))
        .hint("`has_group` and `choose_group` need no list")
        .note(format!(
            "the running hooks may be given {most} items, and each group and each card in it is one"
        ))
}
