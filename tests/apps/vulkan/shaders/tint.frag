#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) out vec4 color;

// Half transparent, so that a draw that is lost, repeated or moved changes the picture.
void main() { color = vec4(unit_values(stir(seed + uint(gl_FragCoord.x), fragment_work)).rgb, 0.5); }
