//! What `inspect` says of a frame list.

use std::io::{self, Write};

use recolor_gl::Region;
use recolor_gl::files::FrameList;
use serde_json::json;

use super::Report;

impl Report for FrameList {
    fn write_table(&self, output: &mut dyn Write) -> io::Result<()> {
        let image = self.image_name().map_or(String::new(), |name| format!(" of {name:?}"));
        writeln!(output, "frame list{image}, {} frames", self.frames().len())?;
        writeln!(output, "frame  size       pivot          name")?;
        for (number, frame) in self.frames().iter().enumerate() {
            let [width, height] = frame.size();
            let size = format!("{width}x{height}");
            let pivot = frame.pivot().map_or("-".into(), |[x, y]| format!("{x},{y}"));
            let name = frame.name().map_or("-".into(), |name| format!("{name:?}"));
            writeln!(output, "{number:>5}  {size:<9}  {pivot:<13}  {name}")?;
        }
        Ok(())
    }

    fn write_json(&self, output: &mut dyn Write) -> io::Result<()> {
        let describe = |frame: &Region| {
            let [width, height] = frame.size();
            json!({
                "name": frame.name(),
                "width": width,
                "height": height,
                "pivot": frame.pivot(),
                "seconds": frame.duration().as_secs_f64(),
            })
        };
        // A list may have a million frames, so they are streamed.
        write!(output, "{{\"image\":{},\"frames\":[", json!(self.image_name()))?;
        for (number, frame) in self.frames().iter().enumerate() {
            let separator = if number == 0 { "" } else { "," };
            write!(output, "{separator}{}", describe(frame))?;
        }
        writeln!(output, "]}}")
    }
}
