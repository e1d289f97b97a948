//! recolor-gl for C. The doc comments of exported items become `include/recolor.h`, below
//! `manual.txt`, in the order of the modules here.
//!
//! Every `unsafe` block rests on the header's terms: a pointer is null or valid for its count, and a
//! renderer's context is current. The SAFETY comments say "the header's terms" for that.

#![allow(non_camel_case_types)]

mod status;

mod store;

mod looks;

mod image;
mod sheet;
mod sheet_queries;

mod row;

mod mesh;

mod pass;
mod renderer;
mod sprite;

mod draw;

mod own_shader;

mod arguments;
mod formats;
mod handles;
