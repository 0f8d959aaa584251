# Code that is written from an API's registry, by layer/API/generator/.

set(generator_driver "${PROJECT_SOURCE_DIR}/layer/generator")

# drawmeter_generator_command(VARIABLE API) gives the command, which takes the registry next.
function(drawmeter_generator_command variable api)
  set(${variable} "${CMAKE_COMMAND}" -E env "PYTHONPATH=${generator_driver}"
      "${Python3_EXECUTABLE}" -B "${PROJECT_SOURCE_DIR}/layer/${api}/generator/generate.py"
      PARENT_SCOPE)
endfunction()

# drawmeter_generate(API REGISTRY FILE...) makes the target drawmeter_API_generated, which writes
# the files into the folder that `generated` then names.
function(drawmeter_generate api registry)
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
  list(TRANSFORM ARGN PREPEND "${generated}/" OUTPUT_VARIABLE files)
  file(GLOB scripts CONFIGURE_DEPENDS generator/*.py "${generator_driver}/*.py")
  drawmeter_generator_command(generate ${api})
  add_custom_command(
    OUTPUT ${files}
    COMMAND ${generate} "${registry}" --output "${generated}"
    DEPENDS ${scripts} "${registry}"
    COMMENT "Generating code from ${registry}" VERBATIM)
  add_custom_target(drawmeter_${api}_generated DEPENDS ${files})
  set(generated "${generated}" PARENT_SCOPE)
endfunction()
