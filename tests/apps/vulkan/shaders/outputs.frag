#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// There is no attachment between the two.
layout(location = 0) out vec4 first;
layout(location = 2) out vec4 third;

void main() {
  first = vec4(unit_values(seed + uint(gl_FragCoord.x)).rgb, 0.5);
  third = vec4(unit_values(seed + uint(gl_FragCoord.y)).rgb, 0.5);
}
