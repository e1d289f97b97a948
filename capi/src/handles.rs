//! The one table from C's integers to objects. Its lock is taken last, and only briefly.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use recolor_gl::mesh::{BakedMesh, MeshId};
use recolor_gl::{Mode, RowId, SheetId, Store};

use crate::looks::LooksFile;
use crate::renderer::Drawer;
use crate::status::{Failure, RECOLOR_ERROR_HANDLE, Result};

/// Any of the handles below.
pub type recolor_handle = u32;
pub type recolor_store = recolor_handle;
pub type recolor_sheet = recolor_handle;
pub type recolor_row = recolor_handle;
pub type recolor_looks = recolor_handle;
pub type recolor_mesh = recolor_handle;
pub type recolor_renderer = recolor_handle;

#[derive(Clone)]
pub struct SharedStore(Arc<RwLock<Store>>);

// A poisoned lock is harmless, since a failed call leaves a store whole.
impl SharedStore {
    pub fn new(store: Store) -> Self {
        Self(Arc::new(store.into()))
    }

    pub fn read(&self) -> RwLockReadGuard<'_, Store> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, Store> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone)]
pub enum Object {
    Store(SharedStore),
    /// With its mode, if it stands for a host's texture.
    Sheet(SharedStore, SheetId, Option<Mode>),
    /// With the sheet or mesh that it was made for.
    Row(SharedStore, RowId, recolor_handle),
    Mesh(SharedStore, MeshId, Arc<BakedMesh>),
    Looks(Arc<LooksFile>),
    Renderer(Arc<Mutex<Drawer>>),
}

impl Object {
    pub fn store(&self) -> Option<&SharedStore> {
        match self {
            Self::Store(store)
            | Self::Sheet(store, ..)
            | Self::Row(store, ..)
            | Self::Mesh(store, ..) => Some(store),
            Self::Looks(_) | Self::Renderer(_) => None,
        }
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::Store(_) => "store",
            Self::Sheet(..) => "sheet",
            Self::Row(..) => "row",
            Self::Mesh(..) => "mesh",
            Self::Looks(_) => "looks file",
            Self::Renderer(_) => "renderer",
        }
    }
}

/// Each sprite takes two lookups, and the keys are our own counter, so one multiplication will do.
#[derive(Default)]
pub struct HandleHasher(u64);

impl Hasher for HandleHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("handles are hashed as u32")
    }

    fn write_u32(&mut self, handle: u32) {
        self.0 = u64::from(handle).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub struct Table {
    pub objects: HashMap<recolor_handle, Object, BuildHasherDefault<HandleHasher>>,
    last: recolor_handle,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn table() -> MutexGuard<'static, Table> {
    static TABLE: Mutex<Table> =
        Mutex::new(Table { objects: HashMap::with_hasher(BuildHasherDefault::new()), last: 0 });
    lock(&TABLE)
}

/// Declares a method that finds a handle of one kind.
macro_rules! finders {
    ($($name:ident -> $type:ty { $pattern:pat => $value:expr })*) => {$(
        #[inline]
        pub fn $name(&self, handle: recolor_handle) -> Result<$type> {
            match self.objects.get(&handle) {
                Some($pattern) => Ok($value),
                _ => Err(self.miss(handle, stringify!($name))),
            }
        }
    )*};
}

impl Table {
    finders! {
        store -> SharedStore { Object::Store(store) => store.clone() }
        sheet -> (SharedStore, SheetId) { Object::Sheet(store, id, _) => (store.clone(), *id) }
        row -> (SharedStore, RowId) { Object::Row(store, id, _) => (store.clone(), *id) }
        mesh -> (SharedStore, MeshId) { Object::Mesh(store, id, _) => (store.clone(), *id) }
        looks -> Arc<LooksFile> { Object::Looks(looks) => looks.clone() }
        renderer -> Arc<Mutex<Drawer>> { Object::Renderer(drawer) => drawer.clone() }
        // These spare each sprite the counting of a store's references.
        sheet_id -> SheetId { Object::Sheet(_, id, _) => *id }
        row_id -> RowId { Object::Row(_, id, _) => *id }
        mesh_id -> MeshId { Object::Mesh(_, id, _) => *id }
    }

    pub fn get(&self, handle: recolor_handle, needed: &str) -> Result<Object> {
        self.objects.get(&handle).cloned().ok_or_else(|| self.miss(handle, needed))
    }

    #[cold]
    pub fn miss(&self, handle: recolor_handle, needed: &str) -> Failure {
        let found = match self.objects.get(&handle) {
            Some(object) => format!("is a {}", object.kind()),
            None if handle == 0 => "is none".into(),
            None => "was freed or never made".into(),
        };
        let needed = needed.trim_end_matches("_id");
        Failure(RECOLOR_ERROR_HANDLE, format!("a {needed} handle is needed, and {handle} {found}"))
    }

    pub fn add(&mut self, object: Object) -> recolor_handle {
        self.last = self.last.wrapping_add(1);
        while self.last == 0 || self.objects.contains_key(&self.last) {
            self.last = self.last.wrapping_add(1);
        }
        self.objects.insert(self.last, object);
        self.last
    }

    /// Takes out an object, and with a store all that is in it.
    pub fn remove(&mut self, handle: recolor_handle) -> Result<Object> {
        let object = self.objects.remove(&handle).ok_or_else(|| self.miss(handle, "live"))?;
        if let Object::Store(store) = &object {
            self.objects.retain(|_, other| !other.store().is_some_and(|its| its.is(store)));
        }
        if self.objects.is_empty() {
            // A program that frees all its handles then holds none of our memory.
            self.objects.shrink_to_fit();
        }
        Ok(object)
    }
}
