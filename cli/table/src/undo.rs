//! Taking a move back, which between people needs the consent of all.

use std::collections::BTreeSet;

use crate::error::Error;
use crate::messages::Screen;
use crate::metadata::UndoRequest;
use crate::table::Table;

impl Table {
    pub fn undo(&mut self, seat: usize) -> Result<Screen, Error> {
        if !self.played.can_undo(&[seat]) {
            return Err(Error::Invalid("there is nothing to undo"));
        }
        self.decide(seat, UndoRequest { by: seat, agreed: BTreeSet::from([seat]), refused_by: None })
    }

    /// The one who asked can refuse too, and so withdraws it.
    pub fn consent(&mut self, seat: usize, agrees: bool) -> Result<Screen, Error> {
        let open = self.metadata.undo.clone().filter(|request| request.refused_by.is_none());
        let mut request = open.ok_or(Error::Invalid("nobody has asked for an undo"))?;
        if agrees {
            request.agreed.insert(seat);
        } else {
            request.refused_by = Some(seat);
        }
        self.decide(seat, request)
    }

    fn decide(&mut self, seat: usize, request: UndoRequest) -> Result<Screen, Error> {
        if self.is_shared() && self.is_over() {
            return Err(Error::Invalid("the game is over, and its seed is no secret any more"));
        }
        if self.played.people().iter().all(|person| request.agreed.contains(person)) {
            self.played.undo(&[request.by])?;
            let present = self.played.game().present();
            self.metadata.shown.values_mut().for_each(|shown| *shown = present.min(*shown));
            self.metadata.undo = None;
            self.scenes.clear();
        } else {
            self.metadata.undo = Some(request).filter(|request| request.refused_by != Some(request.by));
        }
        self.try_to_save_metadata();
        Ok(self.screen(Some(seat)))
    }
}
