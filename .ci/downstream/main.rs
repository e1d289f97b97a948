//! A user's program, built against the packaged crate and against a git URL.

use recolor_gl::{Batch, Color, Image, Mode, Pass, Renderer, Sheet, Sprite, Store, headless};

fn main() -> recolor_gl::Result<()> {
    let (blue, lime) = (Color::hex(0x3e9ada), Color::hex(0xc4ce00));
    let art = Sheet::new(Image::from_fn(4, 4, |_, _| blue)?, Mode::Indexed)?;
    let (mut look, mut store) = (art.look(), Store::new());
    look.swap(blue, lime)?;
    let sprite = Sprite::new(store.add_sheet(art)?.frame(0)).row(store.add_row(look)?);

    let context = headless::Context::new(headless::Api::Best, 4, 4)?;
    // SAFETY: the context is current until the end.
    let mut renderer = unsafe { Renderer::new(|name| context.get_proc_address(name)) }?;
    renderer.draw(&store, &Batch::from_iter([sprite]), &Pass::pixels(4.0, 4.0))?;
    assert_eq!(context.read_image()?.pixels(), [lime; 16]);
    Ok(())
}
