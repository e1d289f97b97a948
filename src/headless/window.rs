//! The window that WGL needs. It is never shown.

use std::num::NonZeroIsize;
use std::ptr::null;

use raw_window_handle::{RawWindowHandle, Win32WindowHandle};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CS_OWNDC, CreateWindowExW, DefWindowProcW, DestroyWindow, RegisterClassW, WNDCLASSW,
    WS_CLIPCHILDREN, WS_CLIPSIBLINGS, WS_POPUP,
};

pub(super) struct HiddenWindow {
    handle: Win32WindowHandle,
}

impl HiddenWindow {
    pub fn new() -> std::io::Result<Self> {
        let name = windows_sys::w!("recolor-gl");
        let style = WS_POPUP | WS_CLIPCHILDREN | WS_CLIPSIBLINGS;
        // SAFETY: null asks for the running program.
        let module = unsafe { GetModuleHandleW(null()) };
        // SAFETY: zero is the default of each field of a class, and its name is a constant. Registering
        // it again fails and does no harm.
        let window = unsafe {
            RegisterClassW(&WNDCLASSW {
                style: CS_OWNDC,
                lpfnWndProc: Some(DefWindowProcW),
                hInstance: module,
                lpszClassName: name,
                ..std::mem::zeroed()
            });
            CreateWindowExW(0, name, name, style, 0, 0, 1, 1, 0, 0, module, null())
        };
        let window = NonZeroIsize::new(window).ok_or_else(std::io::Error::last_os_error)?;
        let mut handle = Win32WindowHandle::new(window);
        handle.hinstance = NonZeroIsize::new(module);
        Ok(Self { handle })
    }

    pub fn handle(&self) -> RawWindowHandle {
        self.handle.into()
    }
}

impl Drop for HiddenWindow {
    fn drop(&mut self) {
        // SAFETY: the window is ours, and this is the thread that made it: a context is not `Send`.
        unsafe { DestroyWindow(self.handle.hwnd.get()) };
    }
}
