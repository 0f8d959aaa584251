#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 16) out vec4 kept;

void main() { gl_Position = kept = corner(gl_VertexIndex, gl_InstanceIndex); }
