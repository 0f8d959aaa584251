#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(input_attachment_index = 0, binding = 0) uniform subpassInput earlier;
layout(location = 0) out vec4 color;

void main() { color = vec4(mix(subpassLoad(earlier).gbr, unit_values(seed).rgb, 0.3), 0.5); }
