//! Runs a mod's Lua. All that a script can reach is in `sandbox`, `globals` and `game`.
//!
//! A [`Script`] holds the parts, each of which has one job, and calls the hooks. `rules`, `appearance` and
//! `advice` say what each hook is given and what its answer means.

mod advice;
mod appearance;
mod audit;
mod calls;
mod counting;
mod cover;
mod direct;
mod fixes;
mod game;
mod globals;
mod guard;
mod heap;
mod hook;
mod hook_set;
mod levels;
mod library;
mod log;
mod looks;
mod memo;
mod modules;
mod reuse;
mod rules;
mod sandbox;
mod sources;
mod state;
mod values;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaString};

pub use advice::Hint;
pub use appearance::{Appearance, PanelBox};
pub use calls::{Access, ReadSet};
pub use guard::{Cancel, STACK_SIZE, before_fatal_exit, instructions_used, thread_pool, when_stuck};
pub use hook::Hook;
pub use levels::MAX_LEVELS;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Button, Draft, InputKinds, Position, Purpose};
use crate::mods::{RULES, Variant};
use audit::{Audit, Change};
use calls::Calls;
use guard::Budget;
use heap::Maker;
use hook_set::HookSet;
use log::Log;
use memo::Memos;
use modules::Modules;
use reuse::StateCopies;
use sandbox::Sandbox;
use sources::Sources;

/// Who a script works for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// A player: every call is audited for hidden state, and `print` is kept.
    Play,
    /// The bot: calls are audited now and then, and `print` is dropped.
    Bot,
    /// Like `Bot`, but every call is audited, even in a probe. It finds the hook that left hidden state.
    Strict,
    /// No answer is remembered, and no table is audited or tracked. Every shortcut must agree with this.
    Reference,
}

/// A loaded mod. It holds no game: the same script serves any position of its variant.
pub struct Script {
    variant: Variant,
    mode: Mode,
    /// That of the running budget.
    purpose: Cell<Purpose>,
    loaded: OnceCell<Loaded>,
    levels: OnceCell<Vec<String>>,
    may_lower_moves: OnceCell<bool>,
    sandbox: Sandbox,
    sources: Sources,
    modules: Modules,
    calls: Calls,
    checked_calls: Cell<usize>,
    audit: Audit,
    memos: Memos,
    log: Log,
}

/// What `rules.lua` turned out to define.
struct Loaded {
    hooks: HookSet,
    kinds: InputKinds,
    /// Their names, ready to be passed to `click` and `drag`.
    buttons: [LuaString; 3],
    /// The same for `action`, in the manifest's order.
    actions: Vec<LuaString>,
    has_walls: bool,
}

/// Loading, and what others may ask.
impl Script {
    /// Runs the top level of the mod's files.
    pub fn load(variant: &Variant, mode: Mode) -> Result<Rc<Self>> {
        let script = Self::load_any_level(variant, mode);
        match &script {
            Ok(script) => variant.check_level(script.levels().map(<[_]>::len))?,
            // The files may have failed only because there is no such level.
            Err(error) if variant.level() != Some(1) && !error.is_interruption() => {
                variant.check_level(Self::levels_of(variant).unwrap_or_default().map(|names| names.len()))?
            }
            Err(_) => {}
        }
        script
    }

    fn load_any_level(variant: &Variant, mode: Mode) -> Result<Rc<Self>> {
        let script = Self::load_without_levels(variant, mode)?;
        script.on_budget(Purpose::Play, || script.list_levels()).map_err(|error| script.with_log(error))?;
        Ok(script)
    }

    /// Leaves out the hook `levels`, which may take long. For a level that is known to exist.
    pub fn load_without_levels(variant: &Variant, mode: Mode) -> Result<Rc<Self>> {
        let sources = Sources(variant.module.clone());
        let sandbox = Sandbox::new(sources.files())?;
        let script = Rc::new(Self {
            variant: variant.clone(),
            mode,
            purpose: Cell::new(Purpose::Play),
            loaded: OnceCell::new(),
            levels: OnceCell::new(),
            may_lower_moves: OnceCell::new(),
            modules: Modules::new(&sandbox, sources.clone())?,
            calls: Calls::new(StateCopies::new(&sandbox, mode)),
            checked_calls: Cell::new(0),
            audit: Audit::new(&sandbox, sources.clone())?,
            memos: Memos::default(),
            log: Log::default(),
            sandbox,
            sources,
        });
        globals::install(&script)?;
        game::install(&script)?;
        script.on_budget(Purpose::Play, || script.load_hooks()).map_err(|error| script.with_log(error))?;
        Ok(script)
    }

    fn load_hooks(&self) -> Result<()> {
        for library in self.sandbox.loaded.pairs::<LuaString, _>() {
            self.audit.trust(&library?.1)?;
        }
        let returned = self.calls.while_loading(|| self.modules.run(RULES, None))?;
        let hooks = HookSet::new(&self.sandbox, &self.sources, &returned)?;
        globals::close(self)?;
        if self.mode != Mode::Reference {
            self.audit.start(returned)?;
        }

        let (manifest, has) = (self.variant.manifest(), |hook| hooks.get(hook).is_some());
        let kinds = InputKinds {
            shape: manifest.shape,
            arrows: has(Hook::Move) || ![Hook::Click, Hook::Drag, Hook::Write].into_iter().any(has),
            clicks: has(Hook::Click),
            drags: has(Hook::Drag),
            margin: manifest.click_margin && has(Hook::Click),
            middle_button: manifest.middle_click && has(Hook::Click),
            symbols: manifest.symbols.clone(),
            pencil: manifest.pencil.is_some(),
            actions: manifest.actions.iter().map(|action| action.name.clone()).collect(),
        };
        let name = |button: Button| self.lua().create_string(button.name());
        let buttons = [name(Button::Left)?, name(Button::Right)?, name(Button::Middle)?];
        let actions = kinds.actions.iter().map(|name| self.lua().create_string(&**name));
        let actions = actions.collect::<mlua::Result<_>>()?;
        let has_walls = has(Hook::Wall) || !manifest.walls.is_empty();
        self.loaded.get_or_init(|| Loaded { hooks, kinds, buttons, actions, has_walls });
        Ok(())
    }

    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn has(&self, hook: Hook) -> bool {
        self.function(hook).is_some()
    }

    /// Whether its tiles can merge, in pairs or in runs.
    pub fn merges(&self) -> bool {
        self.has(Hook::Merge) || self.has(Hook::MergeRun)
    }

    /// A mistake in how a hook is defined, which does not keep the mod from running.
    pub fn tolerated_mistake(&self) -> Option<&Diagnostic> {
        self.loaded.get()?.hooks.tolerated.as_ref()
    }

    /// What may be such a mistake, or may be meant.
    pub fn doubt(&self) -> Option<&Diagnostic> {
        self.loaded.get()?.hooks.doubt.as_ref()
    }

    /// The printable lines that the script has printed since this was last asked.
    pub fn take_log(&self) -> Vec<String> {
        self.log.take()
    }

    /// Moves those lines into `error`. For whoever drops the script because of it.
    pub fn with_log(&self, error: Diagnostic) -> Diagnostic {
        error.after_printing(self.take_log())
    }

    /// Runs `work`, and tells how much of the game its answer depends on.
    pub fn track_access<T>(&self, work: impl FnOnce() -> T) -> (T, Access) {
        self.calls.track_access(work)
    }

    /// Which figures the hooks seem to have depended on since [`forget_reads`](Self::forget_reads). It is a guess:
    /// `counters` is believed, and a hook that reads a figure and then sets it is taken to be only keeping count.
    pub fn reads(&self) -> ReadSet {
        self.calls.reads.get()
    }

    /// The same for a proof: all that a rule has had in its hands since then.
    pub fn possible_reads(&self) -> ReadSet {
        self.calls.possible_reads.get()
    }

    /// For the start of a search, which must not depend on those before it.
    pub fn forget_reads(&self) {
        self.calls.reads.take();
        self.calls.possible_reads.take();
    }

    /// Fails if a hook has left hidden state since the last audit, and takes that back.
    pub fn audit(&self) -> Result<()> {
        if !self.audit.is_pending() {
            return Ok(());
        }
        let _budget = Budget::start(self.lua(), &self.variant.manifest().name);
        self.audit_now()
    }

    /// Whether any audit has failed. One that covered many calls can only guess which hook it was.
    pub fn has_hidden_state(&self) -> bool {
        self.audit.has_found_change()
    }
}

/// Calling hooks.
impl Script {
    fn lua(&self) -> &Lua {
        &self.sandbox.lua
    }

    /// How often the hooks have called `game` or one of our globals, but for direct calls.
    pub fn checked_calls(&self) -> usize {
        self.checked_calls.get()
    }

    fn loaded(&self) -> &Loaded {
        self.loaded.get().expect("a script is handed out only once it is loaded")
    }

    fn function(&self, hook: Hook) -> Option<&Function> {
        self.loaded.get()?.hooks.get(hook)
    }

    /// Runs `work` on one budget of instructions and time.
    fn on_budget<T>(&self, purpose: Purpose, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.purpose.set(purpose);
        self.calls.copies.begin(purpose == Purpose::Probe);
        let result = {
            let _budget = Budget::start(self.lua(), &self.variant.manifest().name);
            guard::checkpoint()?;
            self.sandbox.heap.making(Maker::Hook, work)
        };
        // A hook that failed, or one in a probe, may have left a change outside the game.
        let audited = if result.is_err() || self.mode == Mode::Play { self.audit() } else { Ok(()) };
        let answer = result?;
        audited?;
        Ok(answer)
    }

    /// Runs `body`, which calls the hook's function, with `game` lent to it. `None` if there is no such hook.
    fn run_hook<T>(
        &self,
        hook: Hook,
        game: &mut Draft,
        body: impl FnOnce(&Function) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(function) = self.function(hook) else { return Ok(None) };
        self.audit.suspect(hook);
        let answer = self
            .calls
            .run(hook, game, || body(function).map_err(|error| self.sources.at_return(error, function)))
            .map_err(|error| self.in_hook(error, hook))?;
        self.audit.suspect(hook);
        self.audit_if_due()?;
        Ok(Some(answer))
    }

    /// Like [`run_hook`](Self::run_hook), for a hook that may only look.
    fn ask_hook<T>(
        &self,
        hook: Hook,
        game: &Position,
        body: impl FnOnce(&Function) -> Result<T>,
    ) -> Result<Option<T>> {
        if !self.has(hook) {
            return Ok(None);
        }
        self.run_hook(hook, &mut Draft::new(game), body)
    }

    /// Calls the running hook's function.
    fn invoke<T: FromLuaMulti>(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<T> {
        let answer = function.call(arguments).map_err(|error| {
            let hook = self.calls.running_hook();
            if matches!(hook, Some(Hook::Setup | Hook::Levels))
                && let Some(refusal) = self.sources.refusal(&error, &self.variant)
            {
                let has_others = self.levels().is_some_and(|levels| levels.len() > 1);
                return if has_others { refusal.help("choose another level") } else { refusal };
            }
            let error = self.sources.explain(&error);
            match hook {
                Some(hook) => self.at_hook(error, hook),
                None => error,
            }
        })?;
        // A hook that ends in `return pcall(...)` runs no instruction after a stop.
        guard::checkpoint()?;
        Ok(answer)
    }

    fn in_hook(&self, error: Diagnostic, hook: Hook) -> Diagnostic {
        if error.is_refusal() {
            return error;
        }
        self.at_hook(error.context(format_args!("in `{}`", hook.name())), hook)
    }

    /// Like [`Calls::write`], for a change that calls other hooks. It works on a copy, so nothing is borrowed
    /// meanwhile and a failure leaves nothing half done.
    fn write_with_hooks<T>(&self, doing: &str, change: impl FnOnce(&mut Draft) -> Result<T>) -> Result<T> {
        let mut copy = self.calls.write(doing, |game| Ok(game.clone()))?;
        // A variable that is set only for the time of this call is hidden state as well.
        self.audit_if_due()?;
        let result = change(&mut copy)?;
        self.calls.write(doing, |game| Ok(std::mem::replace(game, copy)))?;
        Ok(result)
    }

    /// For where one hook ends or another begins.
    fn audit_if_due(&self) -> Result<()> {
        let is_due = match self.mode {
            Mode::Play => self.purpose.get() == Purpose::Play,
            Mode::Strict => true,
            Mode::Bot => self.audit.takes_sample(),
            Mode::Reference => false,
        };
        if is_due { self.audit_now() } else { Ok(()) }
    }

    fn audit_now(&self) -> Result<()> {
        let change = self.audit.run()?;
        // Whatever changes next is the work of the hook that goes on.
        if let Some(hook) = self.calls.running_hook() {
            self.audit.suspect(hook);
        }
        match change {
            Some(Change { hook, error }) => Err(self.at_hook(error, hook)),
            None => Ok(()),
        }
    }

    /// Blames the first line of the hook, unless the error has a place already.
    pub fn at_hook(&self, error: Diagnostic, hook: Hook) -> Diagnostic {
        match self.function(hook) {
            Some(function) => self.sources.at_function(error, function, hook.name()),
            None => error,
        }
    }
}
