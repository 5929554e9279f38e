//! A game with a player in front of it: all that a front end needs.
