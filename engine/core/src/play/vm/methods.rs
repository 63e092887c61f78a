//! The methods of arrays and maps that the VM has its own version of.

use super::frame::{Attempt, is_simple};
use super::lists::Collections;
use crate::base::text::Strings;
use crate::base::value::{Run, Value};
use crate::script::compile::code::Method;
use crate::script::{clamped_index, clamped_span, exact_index};

impl Collections<'_> {
    pub(super) fn map_method(
        &mut self,
        strings: &Strings,
        method: Method,
        map: &mut Run,
        args: &[Value],
    ) -> Attempt<Option<Value>> {
        Ok(Some(match (method, args) {
            (Method::Len, []) => Value::count(map.len() / 2),
            (Method::IsEmpty, []) => (map.is_empty()).into(),
            (Method::Get, &[Value::Text(key)]) => self.entry(*map, key),
            (Method::Keys | Method::Values, []) => {
                self.require_room(map.len())?;
                let (sorted, start) = (self.with_sorted_keys(strings, *map)?, self.heap.len());
                for index in sorted.indices().skip((method == Method::Values).into()).step_by(2) {
                    let item = self.heap[index];
                    self.heap.push(item);
                }
                Value::List(self.heap.run_from(start))
            }
            (Method::Remove, &[Value::Text(key)]) => {
                let value = self.entry(*map, key);
                if let Some(index) = self.position_of_key(*map, key) {
                    *map = self.without(*map, index, 2)?;
                }
                value
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn read_list(
        &mut self,
        strings: &Strings,
        method: Method,
        list: Run,
        args: &[Value],
    ) -> Attempt<Option<Value>> {
        Ok(Some(match (method, args) {
            (Method::Len, []) => Value::count(list.len()),
            (Method::IsEmpty, []) => (list.is_empty()).into(),
            (Method::Get, &[Value::Int(index)]) => {
                self.heap.items(list).get(clamped_index(index, list.len())).copied().unwrap_or_default()
            }
            (Method::IndexOf, &[item]) if is_simple(item) => {
                self.position_in(list, item).map_or(Value::Int(-1), Value::count)
            }
            (Method::Extract, &[Value::Int(start)]) => self.extract(list, start, i64::MAX)?,
            (Method::Extract, &[Value::Int(start), Value::Int(len)]) => self.extract(list, start, len)?,
            (Method::Order(wanted), []) => {
                self.require_room(list.len())?;
                return Ok(self.sorted(strings, list, wanted).map(Value::List));
            }
            _ => return Ok(None),
        }))
    }

    fn extract(&mut self, list: Run, start: i64, len: i64) -> Attempt {
        let span = clamped_span(start, len, list.len());
        self.copy_run(Run::new(list.start() + span.start, span.len())).map(Value::List)
    }

    pub(super) fn change_list(
        &mut self,
        strings: &Strings,
        method: Method,
        list: &mut Run,
        args: &[Value],
    ) -> Attempt<Option<Value>> {
        match (method, args) {
            (Method::Pop, []) => return self.remove(list, -1).map(Some),
            (Method::Shift, []) => return self.remove(list, 0).map(Some),
            (Method::Remove, &[Value::Int(index)]) => return self.remove(list, index).map(Some),
            (Method::Append, &[Value::List(more)]) => *list = self.extended(*list, more)?,
            (Method::Insert, &[Value::Int(index), item]) => {
                let (index, owned) = (clamped_index(index, list.len()), self.own(*list)?);
                *list = self.push(owned, item)?;
                self.heap[list.indices()][index..].rotate_right(1);
            }
            (Method::Clear, []) => *list = self.truncated(*list, 0),
            (Method::Truncate, &[Value::Int(len)]) => {
                *list = self.truncated(*list, clamped_index(len.max(0), list.len()))
            }
            (Method::Reverse, []) => {
                *list = self.own(*list)?;
                self.heap[list.indices()].reverse();
            }
            (Method::Pad, &[Value::Int(len), item]) => {
                while (list.len() as i64) < len {
                    self.usage.work += 1;
                    self.weigh(item)?;
                    *list = self.push(*list, item)?;
                }
            }
            (Method::Dedup, []) if self.heap.items(*list).iter().all(|&item| is_simple(item)) => {
                self.require_room(list.len())?;
                self.usage.work += list.len().saturating_sub(1) as u64;
                let (mut items, start) = (self.heap.items(*list).to_vec(), self.heap.len());
                items.dedup();
                self.heap.extend(items);
                *list = self.heap.run_from(start);
            }
            (Method::Sort(wanted), []) => {
                self.require_room(list.len())?;
                let Some(sorted) = self.sorted(strings, *list, wanted) else { return Ok(None) };
                *list = sorted;
            }
            _ => return Ok(None),
        }
        Ok(Some(Value::None))
    }

    fn remove(&mut self, list: &mut Run, index: i64) -> Attempt {
        let Some(position) = exact_index(index, list.len()) else { return Ok(Value::None) };
        let item = self.heap[list.start() + position];
        *list = self.without(*list, position, 1)?;
        Ok(item)
    }
}
