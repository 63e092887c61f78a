//! Every function that the engine gives to scripts, one row each.
//!
//! The enum of operations, the names that scripts can call and the dispatch are all made from this table. So a new
//! function is a row here and the method that the row names, and a row without its method does not compile.
//!
//! A row is: the operation, the name in scripts, each list of parameters that it can be called with, and the method.
//! Its section says where the method is and when it may run:
//!
//! | section | method of | |
//! | --- | --- | --- |
//! | `fixed` | `Ruleset`, in `rules/fixed.rs` | the same all game long, so the compiler works it out at load |
//! | `reading` | `Machine`, in `play/ops/` | allowed in every hook |
//! | `changing` | `Machine`, in `play/ops/` | an error in a hook that only reads |

/// Hands the table to the macro `$then`.
macro_rules! script_functions {
    ($then:ident) => {
        $then! {
            fixed {
                Seats "seats" () => all_seats;
                Game "game" () => game;
                Option "option" (option) => option;
                Types "types" () => types;
                Teammates "teammates" (seat) => teammates;
                Opponents "opponents" (seat) => opponents;
            }
            reading {
                Cards "cards" (zone) => cards;
                First "first" (zone) => first;
                Last "last" (zone) => last;
                Current "current" (target, name) => current;
                Sum "sum" (cards, name) => sum;
                Highest "highest" (cards, name) => highest;
                Lowest "lowest" (cards, name) => lowest;
                IsSilenced "is_silenced" (card) => is_silenced;
                IsFaceDown "is_face_down" (card) => is_face_down;
                Pile "pile" (zone, type) => pile;
                PileSize "pile_size" (card) => pile_size;
                DeckOf "deck_of" (seat) => deck_of;
                Abilities "abilities" (seat) => abilities;
                Playable "playable" (cards) => playable;
                Groups "groups" (cards, size, predicate) => groups;
                HasGroup "has_group" (cards, size, predicate) => has_group;
            }
            changing {
                Fill "fill" (zone) (zone, type) (zone, type, n) => fill;
                FillDeck "fill_deck" (zone) (zone, list) => fill_deck;
                Generate "generate" (zone, n) => generate;
                Create "create" (type, params, zone) => create;
                Transform "transform" (card, type, params) => transform;
                Reset "reset" (cards) => reset;
                Destroy "destroy" (cards) => destroy;
                Move "move" (cards, zone) (cards, zone, index) => move_cards;
                MoveTogether "move_together" (cards, zone) => move_together;
                Deal "deal" (from, to, n) => deal;
                Shuffle "shuffle" (zone) => shuffle;
                Play "play" (card, zone) (card, zone, target) => play;
                Resolve "resolve" (card) (card, target) => resolve;
                Activate "activate" (ability) => activate;
                Buff "buff" (cards, name, amount) (cards, name, amount, duration) => buff;
                Silence "silence" (cards) => silence;
                FaceDown "face_down" (cards) (cards, seat) => face_down;
                FaceUp "face_up" (cards) => face_up;
                Emit "emit" (event, fields) => emit;
                Queue "queue" (event, fields) => queue;
                Cancel "cancel" (event) => cancel;
                SetNextSeat "set_next_seat" (seat) => set_next_seat;
                Reveal "reveal" (cards, seat) => reveal;
                Note "note" (text) => note;
                Track "track" (figure, integer) => track;
                Choose "choose" (seat, options, prompt) => choose;
                ChooseMany "choose_many" (seat, options, n, prompt) => choose_many;
                ChooseGroup "choose_group" (seat, cards, size, predicate, prompt) => choose_group;
                ChooseGroupOrNone "choose_group_or_none" (seat, cards, size, predicate, prompt) => choose_group;
                Random "random" (options) (low, high) => random;
            }
        }
    };
}

pub(crate) use script_functions;
