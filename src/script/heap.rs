//! Stands between Lua and its allocator, to limit a mod's memory and to number its objects.
//!
//! Addresses differ from run to run. So each table, function and coroutine gets a serial number when it is made,
//! which `next` orders it by and `tostring` shows.

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::ptr;
use std::rc::Rc;

use mlua::Lua;
use mlua::ffi::{self, lua_State};
use rustc_hash::FxHashMap;

const MAX_MEMORY: usize = 256 << 20;

/// What makes an object. Serial numbers are ordered by this first, because the moment at which a file is loaded or
/// `game.state` is copied depends on which answers were cached.
#[derive(Clone, Copy)]
pub enum Maker {
    File = 1,
    StateCopy,
    Hook,
}

/// The bits of a serial number below its [`Maker`].
const COUNT_BITS: u32 = 48;

pub struct Heap {
    lua: Lua,
    /// mlua's allocator and its data, which do the real work.
    inner: (ffi::lua_Alloc, *mut c_void),
    used: Cell<usize>,
    /// The memory of the host's own data, which does not count against the mod's limit.
    overhead: Cell<usize>,
    maker: Cell<Maker>,
    objects_made: Cell<u64>,
    /// The serial number for each address. An entry stays until another object gets that address.
    serials: RefCell<FxHashMap<*const c_void, u64>>,
}

impl Heap {
    pub fn attach(lua: &Lua) -> Rc<Self> {
        let mut data = ptr::null_mut();
        // SAFETY: this only reads from a state that is alive.
        let allocator = unsafe { ffi::lua_getallocf(lua.state(), &mut data) };
        let heap = Rc::new(Self {
            lua: lua.clone(),
            inner: (allocator, data),
            used: Cell::new(lua.used_memory()),
            overhead: Cell::new(0),
            maker: Cell::new(Maker::File),
            objects_made: Cell::new(0),
            serials: RefCell::default(),
        });
        // SAFETY: the heap stays where it is until `drop` detaches it, and every block is still mlua's.
        unsafe { ffi::lua_setallocf(lua.state(), allocate, Rc::as_ptr(&heap).cast_mut().cast()) };
        heap
    }

    /// # Safety
    /// `state` is a thread of a sandbox that outlives the result.
    pub unsafe fn of<'a>(state: *mut lua_State) -> &'a Self {
        let mut data = ptr::null_mut();
        // SAFETY: a sandbox keeps its heap attached.
        unsafe {
            ffi::lua_getallocf(state, &mut data);
            &*data.cast()
        }
    }

    /// Runs `work`, and numbers the objects that it makes as `maker`'s.
    #[inline]
    pub fn making<T>(&self, maker: Maker, work: impl FnOnce() -> T) -> T {
        let outer = self.maker.replace(maker);
        let result = work();
        self.maker.set(outer);
        result
    }

    /// Runs `work`, and raises the limit by the memory that it takes.
    pub fn for_the_host<T>(&self, work: impl FnOnce() -> T) -> T {
        let (overhead, before) = (self.overhead.get(), self.used.get());
        self.overhead.set(overhead.saturating_add(8 * MAX_MEMORY));
        // If the mod's garbage were freed meanwhile, the host's data would seem smaller than it is.
        self.lua.gc_stop();
        let result = work();
        self.lua.gc_restart();
        self.overhead.set(overhead + self.used.get().saturating_sub(before));
        result
    }

    /// Gives the object at `address` the next serial number.
    pub fn number(&self, address: *const c_void) {
        self.objects_made.update(|count| count + 1);
        let serial = (self.maker.get() as u64) << COUNT_BITS | self.objects_made.get();
        self.serials.borrow_mut().insert(address, serial);
    }

    /// The serial number of an object. The few C functions without a name, like the iterator of `ipairs`, have
    /// only their address.
    pub fn serial(&self, address: *const c_void) -> u64 {
        self.serials.borrow().get(&address).copied().unwrap_or(address as u64)
    }

    /// Garbage must not count against the limit. When an object is refused, Lua collects all garbage and asks
    /// again, but its library asks only once for the buffer in which it builds a string. So the limit is enforced
    /// on new objects, one of which precedes each buffer. Other blocks may exceed it by one largest string.
    fn has_room(&self, is_object: bool, old_size: usize, size: usize) -> bool {
        let (used, limit) = (self.used.get(), self.overhead.get().saturating_add(MAX_MEMORY));
        let fits =
            size <= limit && (used - old_size).saturating_add(size) <= limit.saturating_add(MAX_MEMORY);
        fits && !(is_object && used > limit)
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        // SAFETY: `self.lua` keeps the state alive.
        unsafe { ffi::lua_setallocf(self.lua.state(), self.inner.0, self.inner.1) };
    }
}

/// A C function that makes an empty table with the same serial number as its argument.
pub unsafe extern "C-unwind" fn table_numbered_like(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this in a sandbox, and nothing is borrowed while it allocates.
    unsafe {
        ffi::lua_newtable(state);
        let heap = Heap::of(state);
        let serial = heap.serial(ffi::lua_topointer(state, 1));
        heap.serials.borrow_mut().insert(ffi::lua_topointer(state, -1), serial);
    }
    1
}

/// For a new block, Lua passes the type of the object, or 0, in place of the old size.
unsafe extern "C" fn allocate(
    heap: *mut c_void,
    block: *mut c_void,
    size_or_type: usize,
    size: usize,
) -> *mut c_void {
    // SAFETY: `attach` gave Lua this pointer.
    let heap = unsafe { &*heap.cast::<Heap>() };
    let (old_size, kind) = if block.is_null() { (0, size_or_type as c_int) } else { (size_or_type, 0) };
    if size > old_size && !heap.has_room(kind != 0, old_size, size) {
        return ptr::null_mut();
    }
    let (inner, data) = heap.inner;
    // SAFETY: the call is passed on as it came. mlua's allocator has no limit set, so it does not fail.
    let block = unsafe { inner(data, block, size_or_type, size) };
    heap.used.update(|used| used - old_size + size);
    match kind {
        ffi::LUA_TTABLE | ffi::LUA_TFUNCTION => heap.number(block),
        ffi::LUA_TTHREAD => heap.number(block.wrapping_byte_add(ffi::LUA_EXTRASPACE)),
        _ => {}
    }
    block
}

/// The metatable key that makes a table weak, in place of `__mode`.
pub const WEAK_MODE: &str = "tilemod weak mode";

/// Makes the collector ignore `__mode`, since the moment at which a weak table loses an entry differs from run to
/// run. The host can still make weak tables with [`WEAK_MODE`].
///
/// Lua has no setting for this. It keeps the names of its metamethods in an array, a little way after the main
/// thread in the same block, so the name is exchanged there.
pub fn rename_mode(lua: &Lua) -> mlua::Result<()> {
    const WORDS_SEARCHED: usize = 128;
    lua.set_named_registry_value(WEAK_MODE, true)?;
    let words = lua.state().cast::<*const c_void>();
    // SAFETY: the block is longer than the search, the collector is not at work meanwhile, and the registry keeps the
    // new name alive.
    unsafe {
        lua.exec_raw(("__gc", "__mode", "__len", WEAK_MODE), |state| {
            let neighbours = [1, 2, 3].map(|index| ffi::lua_topointer(state, index));
            let is_the_list = |&at: &usize| words.add(at).cast::<[*const c_void; 3]>().read() == neighbours;
            let at = (0..WORDS_SEARCHED).find(is_the_list).expect("Lua 5.4 has this list");
            words.add(at + 1).write(ffi::lua_topointer(state, 4));
        })
    }
}
