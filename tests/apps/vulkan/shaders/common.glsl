// Mirrors Constants in kit/commands.h.
layout(push_constant) uniform Constants {
  uint seed;
  uint vertex_work;
  uint fragment_work;
  uint compute_work;
};

// A chain that no compiler can shorten, so that the cost follows `rounds`.
uint stir(uint value, uint rounds) {
  for (uint i = 0; i <= rounds; ++i) value = (value ^ (value >> 13)) * 0x9e3779b1u + 1;
  return value;
}

vec4 unit_values(uint bits) { return unpackUnorm4x8(stir(bits, 1)); }

// Each draw's first triangle covers most of the target, in a place and at a depth of its own.
// Its other triangles are specks, so that vertices can be many and still cheap to rasterise.
vec4 corner(uint vertex, uint instance) {
  const uint triangle = vertex / 3;
  const vec4 place = unit_values(stir(seed * 977 + instance * 31 + triangle, vertex_work));
  const vec2 offset = vec2(vertex % 3 == 1, vertex % 3 == 2);
  const vec2 position = triangle == 0 ? place.xy * 0.5 - 1.1 + offset * 3
                                      : place.xy * 2 - 1 + offset * 0.04;
  return vec4(position, place.z, 1);
}
