#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = 8, local_size_y = 4, local_size_x_id = 0) in;
layout(binding = 0) buffer Values { uint values[]; };

void main() {
  const uvec3 size = gl_NumWorkGroups * gl_WorkGroupSize;
  const uvec3 id = gl_GlobalInvocationID;
  const uint index = (id.z * size.y + id.y) * size.x + id.x;
  if (index < values.length()) values[index] = stir(values[index] + seed, compute_work);
}
