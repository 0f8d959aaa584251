#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) out vec4 color;

void main() { color = vec4(unit_values(seed + uint(gl_FragCoord.y) / 4).rgb, 0.5); }
