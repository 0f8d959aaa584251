#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_multiview : require
#include "common.glsl"

void main() { gl_Position = corner(gl_VertexIndex, gl_InstanceIndex + 7 * gl_ViewIndex); }
