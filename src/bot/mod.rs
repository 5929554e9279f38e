//! Plays any mod, knowing only what its hooks answer.
//!
//! | Part | Job |
//! | --- | --- |
//! | [`Bot`] | Gives hints: the mod's own, a trained net's or the search's. |
//! | [`sim`], [`solve`], [`learn`], [`review`] | The commands of the same names. |
//! | `opponent`, `mcts` | The levels of the opponent in a game for two, and its Monte Carlo tree search. |
//! | `search` | The search algorithms, and the choice among them. |
//! | `model`, `packed` | The forward models in which the algorithms play: through Lua, or by table look-ups. |
//! | `heuristic`, `ratings`, `transposition` | How a board is judged, how a move is graded, and when two positions are the same. |
//! | `secrets` | Finds out whether a game hides something that the bot must not use. |
//!
//! Nothing here uses a thread, a clock or a file. Effort is counted in Lua instructions, so a result is the same on
//! every machine.

mod advisor;
mod heuristic;
pub mod learn;
mod mcts;
mod model;
mod opponent;
mod packed;
mod ratings;
pub mod review;
mod search;
mod secrets;
pub mod sim;
pub mod solve;
#[cfg(test)]
mod tests;
mod transposition;

pub use advisor::{Bot, FoundNet, Nets, NoNets, Suggestion, Task};
pub use model::{Effort, INPUT_TIME, Played, time_after_input};
pub use secrets::{Secret, Secrets};
