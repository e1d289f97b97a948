// ES has no default precision for floats in fragments, and that of samplers is too low for a key.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif
precision mediump sampler2D;
