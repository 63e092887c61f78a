//! The errors of a hook that gives or does what it may not.

use super::Context;
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::FunctionId;
use crate::base::value::Value;
use crate::content::definition::{CardType, Domain, Param};
use crate::script::operation::Halt;

impl Context<'_> {
    #[cold]
    pub fn wrong_result(&self, function: FunctionId, wanted: &str, given: Value) -> Halt {
        let function = &self.rules.program.functions[function];
        let error = function.place.error(format!(
            "`{}` must give {wanted}, but gave {}",
            function.name,
            given.kind_name()
        ));
        let hint = "a function gives the value of its last expression, on every path through it";
        if given == Value::None { error.hint(hint).into() } else { error.into() }
    }

    #[cold]
    pub fn only_reads(&mut self, deed: &str) -> Halt {
        self.calls.has_refused_change = true;
        let hook = self.calls.reader.map_or("this hook", |reader| &self.rules.program.functions[reader].name);
        Diagnostic::error(format!("`{hook}` only reads the game, so it cannot {deed}"))
            .hint("change the game in `on_play`, `turn` or a `before_` or `after_` hook")
            .into()
    }

    /// Names the card whose hook was running, where the error lies in another file.
    #[cold]
    pub fn blame(&self, halt: Halt) -> Halt {
        let Some(frame) = self.calls.frames.last() else { return halt };
        let function = &self.rules.program.functions[frame.function];
        halt.amend(|mut error| match frame.card {
            Some((_, card_type))
                if error.file() != Some(&function.place.source.name) && !error.0.names_its_card =>
            {
                let id = &self.rules.definition.types[card_type].id;
                error.0.names_its_card = true;
                error.note(format!("while running `{}` of card `{id}`, at {}", function.name, function.place))
            }
            _ => error,
        })
    }

    /// The error for a string that is ordered against a number. It says which cards have that string.
    #[cold]
    pub fn misordered(&self, one: Value, other: Value) -> Halt {
        const MAX_NAMED: usize = 3;
        let (definition, string) =
            (&self.rules.definition, if matches!(one, Value::Text(_)) { one } else { other });
        let [one, other] = [one, other].map(|value| match value {
            Value::Text(text) => format!("the text {:?}", definition.strings.get(text)),
            other => other.kind_name().to_owned(),
        });
        let error = Diagnostic::error(format!("{one} and {other} cannot be put in order"))
            .hint("give the card a number, or test the value first: `type_of(card.cost) == \"i64\"`");
        let params =
            definition.types.iter().flat_map(|card| card.params.iter().map(move |param| (card, param)));
        let mut holders: Vec<_> = params
            .filter(|(_, param)| matches!(&param.domain, Domain::List(values) if values.contains(&string)))
            .collect();
        // The same string may stand in several columns. The one that is ordered has numbers too.
        let has_numbers = |name| {
            let mut params = definition.types.iter().flat_map(|card| &card.params);
            params.any(|param| param.name == name && matches!(param.domain.nth(0), Value::Int(_)))
        };
        holders.truncate(1000);
        holders.sort_by_cached_key(|(_, param)| !has_numbers(param.name));
        let note = |error: Diagnostic, (card, param): &(&CardType, &Param)| {
            let cell = param.cell.as_ref().map(|cell| format!(", {cell}")).unwrap_or_default();
            let name = definition.strings.get(param.name);
            error.note(format!("card `{}` has that as its `{name}`, at {}{cell}", card.id, param.place))
        };
        holders.iter().take(MAX_NAMED).fold(error, note).into()
    }
}
