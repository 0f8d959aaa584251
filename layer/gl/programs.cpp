#include "layer/gl/programs.h"

#include "measure/format/csv.h"

namespace drawmeter::gl {
namespace {

template <class Object>
std::shared_ptr<Object> object_named(
    const std::unordered_map<GLuint, std::shared_ptr<Object>>& objects, GLuint name) {
  const auto found = objects.find(name);
  return found == objects.end() ? nullptr : found->second;
}

// Desktop GL links several shaders into one stage. A sum does not depend on their order.
void add_to_stage(ShaderHashes& hashes, GLenum type, uint32_t hash) {
  for (const StageSpec& stage : stage_specs) {
    if (stage.type == type) hashes[static_cast<size_t>(stage.column)] += hash;
  }
}

}  // namespace

void Programs::add_shader(GLuint shader, GLenum type) {
  const std::lock_guard lock(mutex_);
  shaders_[shader] = std::make_shared<Shader>(Shader{shader, type});
}

void Programs::set_source(GLuint shader, std::string_view source) {
  const uint64_t code_hash = hash_bytes(source.data(), source.size());
  const std::lock_guard lock(mutex_);
  if (const std::shared_ptr<Shader> found = object_named(shaders_, shader)) {
    found->code_hash = code_hash;
    if (!session_.options().shaders.empty()) found->code = source;
  }
}

void Programs::set_binary(std::span<const GLuint> shaders, std::string_view binary) {
  for (const GLuint shader : shaders) {
    set_source(shader, binary);
    // A vendor's own format is not specialized later, as SPIR-V is.
    finish_shader(shader, "main", nullptr);
  }
}

void Programs::finish_shader(GLuint shader, std::string_view entry_point, const char* extension) {
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<Shader> found = object_named(shaders_, shader);
  if (!found) return;
  found->hash = shader_hash(found->code_hash, entry_point);
  if (extension && !found->code.empty()) {
    session_.save_shader(format_hash(found->hash) + extension, found->code);
  }
}

template <class Change>
void Programs::change(GLuint program, Change&& how) {
  const std::lock_guard lock(mutex_);
  if (const std::shared_ptr<Program> found = object_named(programs_, program)) how(*found);
  ++version_;
}

void Programs::add_program(GLuint program) {
  const std::lock_guard lock(mutex_);
  if (program != 0) programs_[program] = std::make_shared<Program>(Program{program});
}

// As the specification defines glCreateShaderProgramv. The shader borrows the program's name.
void Programs::add_separable(GLuint program, GLenum type, std::string_view source) {
  add_shader(program, type);
  set_source(program, source);
  compile(program);
  add_program(program);
  attach(program, program);
  link(program);
  detach(program, program);
}

void Programs::attach(GLuint program, GLuint shader) {
  change(program, [&](Program& changed) {
    if (std::shared_ptr<Shader> found = object_named(shaders_, shader)) {
      std::erase(changed.shaders, found);
      changed.shaders.push_back(std::move(found));
    }
  });
}

void Programs::detach(GLuint program, GLuint shader) {
  change(program, [&](Program& changed) {
    std::erase_if(changed.shaders, [&](const auto& one) { return one->name == shader; });
  });
}

void Programs::link(GLuint program) {
  change(program, [](Program& changed) {
    ShaderHashes& hashes = changed.being_linked.emplace();
    for (const auto& shader : changed.shaders) add_to_stage(hashes, shader->type, shader->hash);
  });
}

// The binary does not say which stages it has, so its hash stands for the usual ones.
void Programs::load(GLuint program, std::string_view binary) {
  const uint32_t hash = shader_hash(hash_bytes(binary.data(), binary.size()), "");
  change(program, [&](Program& changed) {
    ShaderHashes& hashes = changed.being_linked.emplace();
    for (const GLenum type : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER}) {
      add_to_stage(hashes, type, hash);
    }
  });
}

void Programs::set_label(GLuint program, std::string_view label) {
  change(program, [&](Program& changed) { changed.label = label.substr(0, longest_text); });
}

void Programs::remove(GLuint name) {
  const std::lock_guard lock(mutex_);
  shaders_.erase(name);
  version_ += programs_.erase(name);
}

std::shared_ptr<Programs::Program> Programs::find(GLuint program) const {
  const std::lock_guard lock(mutex_);
  return object_named(programs_, program);
}

ShaderHashes Programs::hashes_of(GLuint name) const {
  const std::lock_guard lock(mutex_);
  if (const auto program = object_named(programs_, name)) {
    return program->being_linked.value_or(program->hashes);
  }
  const std::shared_ptr<Shader> shader = object_named(shaders_, name);
  return {shader ? shader->hash : 0};
}

Programs::Identity Programs::identify(Program& program, const Functions& gl) {
  const std::lock_guard lock(mutex_);
  if (program.being_linked) {
    GLint linked = 0;
    if (gl.IsProgram(program.name)) gl.GetProgramiv(program.name, GL_LINK_STATUS, &linked);
    // After a failed link, a program that is in use goes on with its former code.
    if (linked) program.hashes = *program.being_linked;
    program.linked = linked != 0;
    program.being_linked.reset();
  }
  return {program.hashes, program.label, program.linked};
}

}  // namespace drawmeter::gl
