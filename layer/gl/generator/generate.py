"""Writes the GL interposer's declarations, hooks and entry points from gl.xml and commands.py."""

import re
import sys
from dataclasses import replace
from pathlib import Path

import commands
import driver
import registry
from commands import Hook, Timer
from registry import Command, Registry

BANNER = "// Generated from gl.xml by layer/gl/generator. Do not edit.\n"
# Entry::routes in lookup.h.
ROUTES = 5
VENDORS = "AMD|ANGLE|APPLE|ARB|ATI|EXT|IBM|IMG|KHR|NV|OES|OVR|QCOM|SGI|SUN|NVX"
# It differs from the command whose name it shares.
UNRELATED = {"glBeginConditionalRenderNVX"}
# What a statement may use besides the command's parameters.
GIVEN = {"context", "result", "true", "false"}
TYPES = {"const", "void",
         *re.findall(r"using (GL\w+)", (Path(__file__).parents[1] / "types.h").read_text())}


def matches(pattern: str, name: str) -> bool:
    return re.fullmatch(f"gl({pattern})({VENDORS})?", name) is not None


def timer_of(name: str) -> Timer | None:
    return next((one for pattern, one in commands.TIMED.items() if matches(pattern, name)), None)


def fits(command: Command, hook: Hook) -> bool:
    """Whether the hook would compile: we have the command's types, and it has our variables."""
    timer = timer_of(command.name)
    code = [hook.before, hook.after]
    if timer:
        code += [timer.compiles, timer.kind if " " in timer.kind else ""]
    variables = set(re.findall(r"(?<![.:\w])[a-z]\w*\b(?! ?[(<{]|::)", "; ".join(code)))
    types = set(re.findall(r"\w+", " ".join([command.result, *command.types])))
    return variables <= {*command.parameters, *GIVEN} and types <= TYPES


def observed(gl: Registry) -> dict[str, tuple[Command, Hook]]:
    """Each hooked name, with its own types under the parameter names that the statements use."""
    anything = re.compile(f"gl({'|'.join([*commands.OBSERVED, *commands.TIMED])})({VENDORS})?")
    found = {}
    for name, command in gl.commands.items():
        model = gl.commands.get(gl.aliases.get(name, name), command)
        if name in UNRELATED or not anything.fullmatch(model.name):
            continue
        hook = next((hook for pattern, hook in commands.OBSERVED.items()
                     if matches(pattern, model.name)), Hook())
        renamed = replace(command, name=model.name, parameters=model.parameters)
        if len(model.parameters) == len(command.parameters) and fits(renamed, hook):
            found[name] = renamed, hook
    return found


def unclassified(gl: Registry) -> list[str]:
    hooked = observed(gl)
    return [name for name in gl.commands if name not in hooked
            and matches(commands.LOOKS_LIKE_WORK, name) and not matches(commands.NOT_WORK, name)]


def declared(command: Command) -> list[str]:
    return [f"{kind} {name}" for kind, name in zip(command.types, command.parameters)]


def pointer_type(command: Command) -> str:
    return f"Function<{command.result}({', '.join(command.types)})>"


def api_header(gl: Registry) -> str:
    enums = "".join(f"#define {name} {value}\n" for name, value in gl.enums.items())
    members = "".join(f"  {pointer_type(gl.commands['gl' + name])} {name};\n"
                      for name in [*commands.CALLED, *commands.CALLED_WITH_EXT,
                                   *commands.CALLED_WITH_OES])
    return f"""{BANNER}#pragma once

#include <string_view>

#include "layer/gl/types.h"

{enums}
namespace drawmeter::gl {{

// The GL functions that we call. A pointer does not prove that the context has the function.
struct Functions {{
  Functions(const Lookup& lookup, bool es);

{members}}};

std::string_view format_name(GLenum internal_format);

}}
"""


def step(statement: str, hook: Hook) -> str:
    if not statement:
        return ""
    which = "anywhere" if hook.in_primitive else "outside_primitive"
    return (f"  if (Context* found = call.{which}()) {{\n    Context& context = *found;\n"
            f"    guarded(context.session, [&] {{ {statement}; }});\n  }}\n")


def bytes_of(command: Command) -> str:
    given = set(command.parameters)
    if {"format", "type", "width"} <= given:
        extent = ", ".join(name for name in ("width", "height", "depth") if name in given)
        return f"pixel_bytes(format, type, {extent})"
    sizes = [name for name in ("imageSize", "size", "length") if name in given]
    return f"byte_count({sizes[0]})" if sizes else "0"


def timed_call(name: str, kind: str, size: str = "0") -> str:
    kind = kind if " " in kind else f"CallKind::{kind}"
    return f'  const TimedCall timed(call_log(), "{name}", {kind}, {size});\n'


def comes_in_loops(command: Command, hook: Hook) -> bool:
    """Whether it is an upload of a known size, of which the context needs to hear little."""
    timer = timer_of(command.name)
    return (timer is not None and timer.kind == "upload" and bytes_of(command) != "0"
            and hook.after in ("", "context.after_call()")
            and re.fullmatch(r"(context\.before_call\([^;]*\))?", hook.before) is not None)


def with_timing(command: Command, hook: Hook) -> tuple[str, Hook]:
    """The start of a hook's body, and its statements with those for the .calls file."""
    if hook.shaders:
        first_use = f"time_first_use(timed, context, {str(hook.shaders == 'compute').lower()})"
        return "  TimedCall timed;\n", replace(hook, before=f"{hook.before}; {first_use}")
    timer = timer_of(command.name)
    if not timer:
        return "", hook
    if comes_in_loops(command, hook):
        return (f'  const TimedUpload timed(call_log(), this_thread.calls, "{command.name}", '
                f"{bytes_of(command)}, events_so_far());\n"), hook
    if timer.compiles:
        hook = replace(hook, after=f"{hook.after}; name_compile(timed, context, {timer.compiles})")
    moves_bytes = timer.kind not in ("compile", "submit", "wait")
    return timed_call(command.name, timer.kind, bytes_of(command) if moves_bytes else "0"), hook


def with_tags(command: Command, hook: Hook) -> Hook:
    """Adds the statement for `stacks` and `details` to an event's."""
    size = next((one for pattern, one in commands.BYTES.items()
                 if matches(pattern, command.name)), None)
    if "context.draw(" in hook.before:
        has_mode = (("GLenum", "mode") in zip(command.types, command.parameters)
                    and matches("(Multi)?Draw.*", command.name))
        tag = f"tag_draw({'mode' if has_mode else 'std::nullopt'})"
    elif "context.dispatch(" in hook.before:
        tag = "tag_dispatch()"
    elif size:
        tag = f"tag_transfer([&]([[maybe_unused]] StateReader& reader) {{ return {size}; }})"
    elif re.search(r"context\.(fill|transfer|read_pixels)\(", hook.before):
        tag = "tag()"
    else:
        return hook
    return replace(hook, before=f"{hook.before}; if (context.tagging) [[unlikely]] "
                                f"context.tagging->{tag}")


def timed_by_hand(command: Command, function: str, kind: str) -> str:
    parameters = ", ".join([f"{pointer_type(command)} next", *declared(command)])
    return (f"static {command.result} hook_{command.name}({parameters}) {{\n"
            f"{timed_call(command.name, kind)}"
            f"  return {function}({', '.join(['next', *command.parameters])});\n}}\n")


def overriding(command: Command, hook: Hook) -> tuple[str, str]:
    """What goes before and after the rest of an event's hook."""
    work = next((work for pattern, work in commands.OVERRIDDEN.items()
                 if matches(pattern, command.name)),
                {"graphics": "draw", "compute": "dispatch"}.get(hook.shaders))
    if not work:
        return "", ""
    begin = f"  if (overrider && !overrider->begin(Overrider::Work::{work})) return;\n"
    return ("  Overrider* const overrider = call.overrider();\n" + begin * bool(hook.before),
            "  if (overrider) [[unlikely]] overrider->end();\n")


def full_hook_source(function: str, command: Command, hook: Hook) -> str:
    change, restore = overriding(command, hook)
    timer, hook = with_timing(command, with_tags(command, hook))
    returns = command.result != "void"
    parameters = ", ".join([f"{pointer_type(command)} next", *declared(command)])
    arguments = ", ".join(["next", *command.parameters])
    short_way = f"  if (count_draw()) return pass_on({arguments});\n"
    return (f"[[gnu::noinline]] static {command.result} {function}({parameters}) {{\n"
            f"{short_way * hook.is_plain_draw}{timer}  const Call call;\n"
            f"{change}{step(hook.before, hook)}"
            f"  {'const auto result = ' * returns}next({', '.join(command.parameters)});\n"
            f"{step(hook.after, hook)}{restore}{'  return result;' * returns}}}\n")


def hook_source(function: str, command: Command, hook: Hook) -> str:
    if not comes_in_loops(command, hook):
        return full_hook_source(function, command, hook)
    parameters = ", ".join([f"{pointer_type(command)} next", *declared(command)])
    arguments = ", ".join([f'"{command.name}"', bytes_of(command), "next", *command.parameters])
    return (f"{full_hook_source(f'full_{function}', command, hook)}"
            f"[[gnu::noinline]] static void {function}({parameters}) {{\n"
            f"  upload<full_{function}>({arguments});\n}}\n")


def routes_source(index: int, name: str, command: Command, function: str) -> str:
    """The exported function, and one more for each implementation that a look-up may find."""
    signature = ", ".join(declared(command))

    def call(target: str) -> str:
        arguments = [f"reinterpret_cast<{pointer_type(command)}>({target})", *command.parameters]
        return f"return {function}({', '.join(arguments)});"

    text = (f'extern "C" [[gnu::visibility("default")]] {command.result} {name}({signature}) {{\n'
            f"  const Proc next = entries[{index}].linked(__builtin_return_address(0));\n"
            f"  if (!next) return{'' if command.result == 'void' else ' {}'};\n"
            f"  {call('next')}\n}}\n")
    for route in range(1, ROUTES):
        text += (f"static {command.result} {name}_{route}({signature}) "
                 f"{{ {call(f'entries[{index}].found({route})')} }}\n")
    return text


def hooks_source(gl: Registry) -> str:
    hooks: dict[tuple[Command, Hook], str] = {}
    functions: dict[str, tuple[Command, str]] = {}
    for name, (command, hook) in observed(gl).items():
        functions[name] = command, hooks.setdefault((command, hook), f"hook_{name}")
    bodies = "".join(hook_source(function, *key) for key, function in hooks.items())
    for prototype, function in commands.BY_HAND.items():
        command = registry.parse_declaration(prototype)
        functions[command.name] = command, function
        for pattern, kind in commands.TIMED_BY_HAND.items():
            if re.fullmatch(pattern, command.name):
                bodies += timed_by_hand(command, function, kind)
                functions[command.name] = command, f"hook_{command.name}"
    names = sorted(functions)
    routes = "".join(routes_source(i, name, *functions[name]) for i, name in enumerate(names))
    table = "".join(f'    {{"{name}", {{HOOK({name})'
                    + "".join(f", HOOK({name}_{route})" for route in range(1, ROUTES)) + "}},\n"
                    for name in names)
    return f"""{BANNER}#include "layer/gl/arguments.h"
#include "layer/gl/call.h"
#include "layer/gl/hooks.h"
#include "layer/gl/lookup.h"
#include "layer/gl/timed.h"

namespace drawmeter::gl {{

static_assert(Entry::routes == {ROUTES});
extern Entry entries[{len(names)}];

{bodies}
{routes}
#define HOOK(function) reinterpret_cast<Proc>(&(function))
Entry entries[{len(names)}] = {{
{table}}};

std::span<Entry> Entry::all() {{ return entries; }}

}}
"""


def short_format_name(name: str) -> str:
    """As the Vulkan layer spells them: GL_DEPTH24_STENCIL8 is D24S8, GL_SRGB8 is RGB8_SRGB."""
    name = re.sub(f"^GL_(COMPRESSED_(?=.*(TC|EAC)))?|_({VENDORS})$", "", name)
    name = re.sub(r"DEPTH(_COMPONENT)?(\d*)F?_?", r"D\2", name)
    name = re.sub(r"STENCIL(_INDEX)?", "S", name)
    name = re.sub(r"SRGB(\d*)_ALPHA\d*", r"RGBA\1_SRGB", name)
    return re.sub(r"^SRGB(\d*)$", r"RGB\1_SRGB", name)


def api_source(gl: Registry) -> str:
    def load(name: str, spelling: str) -> str:
        return f"  {name} = reinterpret_cast<decltype({name})>(lookup({spelling}));\n"

    loads = "".join(load(name, f'"gl{name}"') for name in commands.CALLED)
    for suffix, called in ("EXT", commands.CALLED_WITH_EXT), ("OES", commands.CALLED_WITH_OES):
        loads += "".join(load(name, f'es ? "gl{name}{suffix}" : "gl{name}"') for name in called)
    names = {int(gl.enums[name], 16): short_format_name(name)
             for name in reversed(gl.formats + ["GL_BGRA_EXT", "GL_BGRA8_EXT", "GL_RGB565"])}
    formats = "".join(f'    case {value:#x}: return "{name}";\n' for value, name in names.items())
    return f"""{BANNER}#include "generated/gl_api.h"

namespace drawmeter::gl {{

Functions::Functions(const Lookup& lookup, bool es) {{
{loads}}}

std::string_view format_name(GLenum internal_format) {{
  switch (internal_format) {{
    case 3: return "RGB";
    case 4: return "RGBA";
{formats}    default: return "?";
  }}
}}

}}
"""


if __name__ == "__main__":
    sys.exit(driver.run(registry.read, unclassified, {
        "gl_api.h": api_header, "gl_api.cpp": api_source, "hooks.cpp": hooks_source}))
