// Written from cli/table/src/messages/mod.rs by: CARDWRIGHT_WRITE_TYPES=1 cargo test -p cardwright-table

export type Fault = { severity: string, message: string, file: string | null, line: number | null, rendered: string };

export type Scalar = string | number | boolean;

export type Corner = { name: string, text: string, is_changed: boolean, is_raised: boolean, is_better: boolean | null, };

export type Symbol = { path: string, height: number, ink: string | null, };

export type Span = { text: string, is_bold: boolean, is_italic: boolean, symbol: Symbol | null, };

export type Face = { key: string, 
/**
 * Its width over its height.
 */
shape: number, 
/**
 * Its current values, where its template has no place for them.
 */
unshown: Array<string>, has_small_text: boolean, color: string, ink: string, 
/**
 * Which part of its art is kept, if it has any. Otherwise it has an emblem, as SVG.
 */
crop: string | null, emblem: string | null, pip: Symbol | null, title: string, value: string, caption: string, about: Array<Span>, corners: Array<Corner | null>, marks: Array<string>, is_picture: boolean, 
/**
 * Whether its emblem is one of the game's symbols, which may mean something.
 */
has_symbol: boolean, };

export type Card = { id: number, label: string, details: string, is_turned: boolean, 
/**
 * Whether it has come to the person's hand since their last answer.
 */
is_new: boolean, 
/**
 * The card that it is attached to.
 */
host: number | null, face: Face, 
/**
 * What a hand can be sorted by.
 */
params: Array<[string, Scalar]>, };

export type Example = { cards: Array<Card>, verdict: string, };

export type Zone = { name: string, owner: string | null, visible: "none" | "owner" | "all", stacked: boolean, keep_places: boolean, label: string, is_active: boolean, row: number | null, 
/**
 * Such as "power 12".
 */
total: string | null, 
/**
 * For a trick, the seat that played each card.
 */
played_by: Array<string | null> | null, 
/**
 * For a zone of piles, the place and the label of each that has run out.
 */
empty_piles: Array<[number, string]> | null, cards: Array<Card | null>, };

export type Seat = { name: string, label: string, is_named: boolean, player: string, team: number | null, score: number, change: number, stats: Array<string>, };

export type Choice = { label: string, card: number | null, 
/**
 * The card whose ability or pending effect it is.
 */
source: number | null, seat: string | null, pair: [number, number] | null, paired: [number, number] | null, };

export type Pending = { label: string, controller: string, card: number | null, };

export type Question = { prompt: string, min: number, max: number, 
/**
 * Where only some groups are accepted, the fewest cards in one.
 */
smallest_group: number | null, options: Array<Choice>, 
/**
 * The card whose move this is a part of.
 */
acting: number | null, can_cancel: boolean, };

export type Line = { kind: string, text: string, is_routine: boolean, is_move: boolean, };

export type Title = { id: string, name: string, about: string, help: string, };

export type Undo = { by: string, agreed: Array<string>, refused_by: string | null, lines: Array<string>, };

export type Note = { turn: number, text: string, };

export type Screen = { id: string, game: Title, seed: number | null, 
/**
 * Names the position. A move is for one step.
 */
step: string, 
/**
 * Changes with the step, and with all else on the screen.
 */
revision: string, 
/**
 * The key of a hidden card's picture.
 */
back: string, 
/**
 * Empty for a watcher.
 */
seat: string, turn: number, on_turn: string, seats: Array<Seat>, score_label: string, lowest_wins: boolean, stats: Array<string>, zones: Array<Zone>, pending: Array<Pending>, question: Question | null, is_waiting: boolean, is_shared: boolean, 
/**
 * The seats whose own decks it waits for. Until there are none, it has no cards.
 */
choosing: Array<string>, can_undo: boolean, undo: Undo | null, 
/**
 * Otherwise a bot would take the person's seat.
 */
concession_ends_game: boolean, conceded: string | null, 
/**
 * The person's own.
 */
notes: Array<Note>, winners: Array<string> | null, is_draw: boolean, fault: Fault | null, log: Array<Line>, log_length: number, 
/**
 * How many of the log's last lines have come since the reader's last answer.
 */
news: number, 
/**
 * Whether an undo has gone back past cards that were newly seen.
 */
has_peeked: boolean, 
/**
 * The table that its people have gone on to.
 */
next: string | null, refusal?: string, hint?: Array<number>, 
/**
 * In a review, the options that the person picked.
 */
picked?: Array<number>, 
/**
 * On a table's first screen, that of its seat.
 */
token?: string, };

export type Reason = { text: string, amount: number | null, place: string | null, details: Array<Reason>, };

export type Status = { step: string, revision: string, has_news: boolean, 
/**
 * By seat, for each person: whether they are `here`, have `left`, or are only `invited` so far.
 */
presence: Record<string, "here" | "left" | "invited">, 
/**
 * The seats that the game waits for. Where that would give a secret away, all that it could be, and not `is_sure`.
 */
waiting_for: Array<string>, is_sure: boolean, has_new_content: boolean, faults: Array<Fault>, };

export type Estimate = { values: Array<number>, margin: number, games: number, };

export type Stop = { turn: number, prompt: string | null, answer: string | null, lines: Array<string>, estimate: Estimate | null, };

export type Advice = { answer: string, is_the_same: boolean, value: number | null, };

export type Swing = { at: number, seat: number, from: number, to: number, advice: Advice | null, };

export type Review = { stops: Array<Stop>, swings: Array<Swing>, is_of_scores: boolean, progress: number, };

export type GameOption = { name: string, about: string, default: Scalar, min: number | null, max: number | null, one_of: Array<Scalar>, };

export type Game = { seats: Array<string>, min_seats: number, players: Array<string>, scripted_players: Array<string>, options: Array<GameOption>, teams: Array<Array<string>>, decks: Array<string>, usual_decks: Array<string>, deals_decks: boolean, id: string, name: string, about: string, help: string, };

export type Listing = { id: string, version: string | null, look: string | null, faults: Array<Fault>, game: Game | null, };

export type Unfinished = { id: string, game: string, seed: number | null, 
/**
 * In seconds since 1970.
 */
played_at: number, turn: number, 
/**
 * An exported page lists finished games too, for their records.
 */
is_over: boolean, scores: Array<[string, number]>, players: Array<string>, options: Array<string>, };

export type Invitation = { seat: string | null, name: string | null, is_hosts: boolean, token: string, };

export type Holder = { name: string, token: string | null, };

export type Invitations = { address: string | null, links: Array<Invitation>, };

export type PoolCard = { name: string, label: string, about: string, limit: number | null, words: Array<[string, string]>, numbers: Record<string, number>, };

export type Proof = { card: Card, words: Array<[string, string]>, numbers: Record<string, number>, problems: Array<Fault>, };

export type Proofs = { version: string, name: string, cards: Array<Proof>, total: number, faults: Array<Fault>, };

export type DeckPart = { title: string, min: number | null, };

export type NamedList = { name: string, text: string, };

export type CardPool = { game: Title, parts: Array<DeckPart>, cards: Array<PoolCard>, lists: Array<NamedList>, };

export type DeckLine = { part: string, name: string, count: number, };

export type DeckVerdict = { lines: Array<DeckLine>, objections: Array<string>, unread: Array<Fault>, is_read: boolean, };

export type SavedDeck = { name: string, file: string, };

export type SavedTest = { files: Array<string>, remarks: Array<string>, };
