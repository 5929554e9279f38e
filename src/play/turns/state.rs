//! `game.state` as it is packed: whole, or as its difference from the state of the turn before.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::state::{self, Table, TableKey, Value};

/// A list that is used as a queue loses or gains items at its front. A shift by up to this many is recognised.
const MAX_SHIFT: usize = 16;

/// A value of the state. Lists are kept apart from other tables, since they need no keys and their items can shift.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Tree {
    Boolean(bool),
    Integer(i64),
    Float(u64),
    Text(Vec<u8>),
    List(Vec<Tree>),
    Map(BTreeMap<TableKey, Tree>),
}

/// The changes that turn one [`Tree`] into another.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Delta {
    Replace(Tree),
    Text(Splice<u8>),
    /// First `dropped` items leave the front. Then some of the rest change in place, by index. The splice comes last.
    List {
        dropped: usize,
        changed: Vec<(usize, Delta)>,
        splice: Splice<Tree>,
    },
    Map {
        changed: Vec<(TableKey, Delta)>,
        removed: Vec<TableKey>,
        inserted: Vec<(TableKey, Tree)>,
    },
    /// A list becomes `inserted`, followed by its first `kept` items. That is how the body of a snake moves.
    Prepend {
        inserted: Vec<Tree>,
        kept: usize,
    },
}

/// Replaces `removed` items, from index `at` on, with `inserted`.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Splice<T> {
    at: usize,
    removed: usize,
    inserted: Vec<T>,
}

impl<T: Clone> Splice<T> {
    /// Replaces what `old` has from `at` on with what `new` has there.
    fn of_rest(old: &[T], new: &[T], at: usize) -> Self {
        Self { at, removed: old.len() - at, inserted: new[at..].to_vec() }
    }

    fn apply(self, items: &mut Vec<T>) -> Option<()> {
        let end = self.at.checked_add(self.removed).filter(|&end| end <= items.len())?;
        items.splice(self.at..end, self.inserted);
        Some(())
    }
}

impl Tree {
    pub fn from_table(table: &Table) -> Self {
        if state::is_list(table) {
            Self::List(table.values().map(Self::from_value).collect())
        } else {
            Self::Map(table.iter().map(|(key, value)| (key.clone(), Self::from_value(value))).collect())
        }
    }

    fn from_value(value: &Value) -> Self {
        match value {
            Value::Boolean(boolean) => Self::Boolean(*boolean),
            Value::Integer(integer) => Self::Integer(*integer),
            Value::Float(bits) => Self::Float(*bits),
            Value::Text(text) => Self::Text(text.clone()),
            Value::Table(table) => Self::from_table(table),
        }
    }

    pub fn to_value(&self) -> Value {
        match self {
            Self::Boolean(boolean) => Value::Boolean(*boolean),
            Self::Integer(integer) => Value::Integer(*integer),
            Self::Float(bits) => Value::Float(*bits),
            Self::Text(text) => Value::Text(text.clone()),
            Self::List(items) => {
                Value::Table(self.keys().into_iter().zip(items.iter().map(Self::to_value)).collect())
            }
            Self::Map(entries) => {
                Value::Table(entries.iter().map(|(key, tree)| (key.clone(), tree.to_value())).collect())
            }
        }
    }

    /// Lists the keys of a table. Any other value has none.
    pub fn keys(&self) -> Vec<TableKey> {
        match self {
            Self::List(items) => (1..=items.len() as i64).map(TableKey::Integer).collect(),
            Self::Map(entries) => entries.keys().cloned().collect(),
            _ => Vec::new(),
        }
    }

    /// Applies a delta. Returns `None` if that was made for another tree.
    pub fn apply(&mut self, delta: Delta) -> Option<()> {
        match (self, delta) {
            (tree, Delta::Replace(new)) => *tree = new,
            (Self::Text(text), Delta::Text(splice)) => splice.apply(text)?,
            (Self::List(items), Delta::List { dropped, changed, splice }) => {
                Splice { at: 0, removed: dropped, inserted: Vec::new() }.apply(items)?;
                for (index, delta) in changed {
                    items.get_mut(index)?.apply(delta)?;
                }
                splice.apply(items)?;
            }
            (Self::List(items), Delta::Prepend { inserted, kept }) if kept <= items.len() => {
                items.truncate(kept);
                items.splice(..0, inserted);
            }
            (Self::Map(entries), Delta::Map { changed, removed, inserted }) => {
                for (key, delta) in changed {
                    entries.get_mut(&key)?.apply(delta)?;
                }
                for key in removed {
                    entries.remove(&key)?;
                }
                entries.extend(inserted);
            }
            _ => return None,
        }
        Some(())
    }
}

impl Delta {
    pub fn between(old: &Tree, new: &Tree) -> Self {
        match (old, new) {
            (Tree::Text(old), Tree::Text(new)) => Self::between_texts(old, new),
            (Tree::List(old), Tree::List(new)) => Self::between_lists(old, new),
            (Tree::Map(old), Tree::Map(new)) => Self::between_maps(old, new),
            _ => Self::Replace(new.clone()),
        }
    }

    fn between_texts(old: &[u8], new: &[u8]) -> Self {
        let (old, new) = without_same_end(old, new);
        let same_start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        Self::Text(Splice::of_rest(old, new, same_start))
    }

    /// When a card is drawn, all those after it shift. Matching them up again keeps the delta short.
    fn between_lists(old: &[Tree], new: &[Tree]) -> Self {
        let dropped =
            (0..old.len().min(MAX_SHIFT + 1)).find(|&count| new.starts_with(&old[count..])).unwrap_or(0);
        let old = &old[dropped..];
        if dropped == 0
            && !new.starts_with(old)
            && let Some(count) =
                (1..=MAX_SHIFT.min(new.len() / 2)).find(|&count| old.starts_with(&new[count..]))
        {
            return Self::Prepend { inserted: new[..count].to_vec(), kept: new.len() - count };
        }
        let (old, new) = if new.starts_with(old) { (old, new) } else { without_same_end(old, new) };
        let at = old.len().min(new.len());
        let changed = (0..at)
            .filter(|&index| old[index] != new[index])
            .map(|index| (index, Self::between(&old[index], &new[index])))
            .collect();
        Self::List { dropped, changed, splice: Splice::of_rest(old, new, at) }
    }

    fn between_maps(old: &BTreeMap<TableKey, Tree>, new: &BTreeMap<TableKey, Tree>) -> Self {
        let (mut changed, mut inserted) = (Vec::new(), Vec::new());
        for (key, tree) in new {
            match old.get(key) {
                Some(before) if before == tree => {}
                Some(before) => changed.push((key.clone(), Self::between(before, tree))),
                None => inserted.push((key.clone(), tree.clone())),
            }
        }
        let removed = old.keys().filter(|key| !new.contains_key(key)).cloned().collect();
        Self::Map { changed, removed, inserted }
    }
}

fn without_same_end<'a, T: PartialEq>(old: &'a [T], new: &'a [T]) -> (&'a [T], &'a [T]) {
    let same = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    (&old[..old.len() - same], &new[..new.len() - same])
}
