//! Every limit on content, in one place. `docs/limits.md` explains them.

pub const FILE_BYTES: usize = 256 << 10;
/// A sheet as a file, and as text.
pub const SHEET_BYTES: usize = 4 << 20;
pub const UNPACKED_BYTES: u64 = 32 << 20;
pub const SHEET_ROWS: usize = 10_000;
pub const SHEET_COLUMNS: usize = 200;
pub const SHEET_TABS: usize = 64;
pub const GAME_BYTES: usize = 16 << 20;
pub const GAME_FILES: usize = 10_000;
pub const EXTENDS_DEPTH: usize = 16;
pub const SEATS: usize = 16;
pub const ZONES: usize = 64;
/// Params and values of one card type, or the values of a seat or of the game.
pub const FIELDS: usize = 64;
/// Cards made in one game, destroyed ones included.
pub const CARDS: usize = 20_000;
pub const LIST_ITEMS: usize = 1_000;
pub const PENDING_EFFECTS: usize = 1_000;
pub const TURNS: u32 = 10_000;
pub const QUESTIONS_A_STEP: usize = 1_500;
pub const GROUP_COMBINATIONS: u64 = 2_000_000;

pub const NESTED_HOOKS: usize = 512;
/// Rhai is allowed twice as many levels, since a call through a closure takes two.
pub const CALL_DEPTH: usize = 128;
/// In levels of Rhai's parser, of which a bracket takes two or three.
pub const EXPRESSION_DEPTH: usize = 128;
/// Arrays and maps inside each other, where they are printed or handed to the engine.
pub const VALUE_DEPTH: usize = 16;
pub const TEXT_BYTES: usize = 64 << 10;
pub const STEP_TEXT_BYTES: usize = 128 << 20;
/// Items in the arrays that the running hooks have been given by the engine.
pub const LIVE_ITEMS: usize = 2_000_000;

/// Work is counted in Rhai operations; memory traffic and engine operations are converted to them.
pub const CALL_WORK: u64 = 2_000_000;
pub const STEP_WORK: u64 = 10_000_000;
pub const GAME_WORK: u64 = 40_000_000;
/// What one call of a predicate may use before it counts against the step.
pub const FREE_PREDICATE_WORK: u64 = 2_000;
pub const LOG_BYTES: usize = 256 << 20;
pub const RECORD_BYTES: u64 = 2 << 30;
pub const RECORD_LINE_BYTES: u64 = 64 << 20;
pub const RECORD_BLANK_LINES: usize = 1000;

pub const LIVE_BYTES: isize = 64 << 20;
/// Held by a call and by those that wait for it.
pub const NESTED_LIVE_BYTES: isize = 128 << 20;
pub const BLOCK_BYTES: usize = 4 << 20;
pub const CALL_STACK_BYTES: usize = 4 << 20;
